    //
    // view["hand"]    your cards, lowest first; each has ["worth"] and ["special"]
    // view["chain"]   null, or the play that you may follow, with ["card"] and ["starter"]
    int act(json view, json legal) {
        if (view["phase"] == "drawn") {
            // Idea: a pair of sixes takes more out of your hand than one ten.
            int best = 0;
            for (size_t i = 1; i < legal.size(); i++) {
                if (legal[i]["card"]["worth"] > legal[best]["card"]["worth"]) best = i;
            }
            return best;
        }

        // Idea: the fewer cards the others hold (view["hand_sizes"]), the lower you need to be.
        int total = 0;
        for (json& card : view["hand"]) total += card["worth"].get<int>();
        if (total <= 10) return legal.size() - 1;  // Declare.

        // Idea: a move of kind "follow" sheds cards and takes bananas.
        return 0;  // Draw, or declare if the deck is empty.
    }
