// Read the protocol's own files, and turn a game's messages into plain objects.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const protobuf = require("protobufjs");

class Protos {
  constructor(folder) {
    this.folder = folder;
  }

  // Gives a function from a message's name to its type.
  load(name) {
    const source = fs.readFileSync(path.join(this.folder, `${name}.proto`), "utf8");
    const { root } = protobuf.parse(source, { keepCase: true });
    root.resolveAll();
    return (message) => root.lookupType(message);
  }

  // `shapes` has a function for each type, by name, that a bot sees in another form.
  codec(name, shapes) {
    const [View, Move, Event] = ["View", "Move", "Event"].map(this.load(name));

    function plain(type, value) {
      const read = type?.fieldsArray ? fields(type, value) : value;
      return shapes[type?.name]?.(read) ?? read;
    }

    function fields(type, message) {
      const object = {};
      for (const { name, repeated, resolvedType, partOf } of type.fieldsArray) {
        const value = message[name];
        if (repeated) object[name] = value.map((item) => plain(resolvedType, item));
        else if (value === null || (partOf && !Object.hasOwn(message, name))) object[name] = null;
        else object[name] = plain(resolvedType, value);
      }
      return object;
    }

    const kinded = (type) => (bytes) => {
      const message = type.decode(bytes);
      const { kind } = message;
      return kind ? { kind, ...plain(type.fields[kind].resolvedType, message[kind]) } : null;
    };
    return {
      view: (bytes) => plain(View, View.decode(bytes)),
      move: kinded(Move),
      event: kinded(Event),
    };
  }
}

module.exports = { Protos };
