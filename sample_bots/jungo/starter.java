    //
    // view.get("hand")    your cards, in an order that never changes; each has "values"
    // view.get("table")   JSON null, or the combination to beat, with "count" and "value"
    int act(JsonObject view, List<JsonObject> legal) {
        List<Integer> plays = new ArrayList<>();
        for (int i = 0; i < legal.size(); i++) {
            String kind = legal.get(i).get("kind").getAsString();
            if (kind.equals("play") || kind.equals("jungo_law")) plays.add(i);
        }
        if (!plays.isEmpty()) {
            // Idea: play more cards at once, but do not break up a group that could win later.
            return plays.get(random.nextInt(plays.size()));
        }

        if (view.get("phase").getAsString().equals("turn")) {
            return legal.size() - 1; // Nothing beats the table, so draw.
        }

        // We hold a drawn card, or the cards that we beat. The first legal move discards them.
        // Idea: a card is worth keeping beside one that matches it. Look for the kind "keep".
        return 0;
    }
