    int act(json view, json legal) {
        return random() % legal.size();
    }
