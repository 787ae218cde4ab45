    int act(JsonObject view, List<JsonObject> legal) {
        return random.nextInt(legal.size());
    }
