Arena.game = {
  seat: () => ({ facts: [], cards: document.createElement("div") }),
  centre: (scene) => [document.createTextNode(`Mango stall: ${scene.view.stall}`)],
};
