    //
    // view.get("hand")    your cards, lowest first; each has "worth" and "special"
    // view.get("chain")   JSON null, or the play that you may follow, with "card" and "starter"
    int act(JsonObject view, List<JsonObject> legal) {
        if (view.get("phase").getAsString().equals("drawn")) {
            // Idea: a pair of sixes takes more out of your hand than one ten.
            int best = 0;
            for (int i = 1; i < legal.size(); i++) {
                if (worth(legal.get(i).get("card")) > worth(legal.get(best).get("card"))) best = i;
            }
            return best;
        }

        // Idea: the fewer cards the others hold ("hand_sizes"), the lower you need to be.
        int total = 0;
        for (JsonElement card : view.getAsJsonArray("hand")) total += worth(card);
        if (total <= 10) return legal.size() - 1; // Declare.

        // Idea: a move of kind "follow" sheds cards and takes bananas.
        return 0; // Draw, or declare if the deck is empty.
    }

    static int worth(JsonElement card) {
        return card.getAsJsonObject().get("worth").getAsInt();
    }
