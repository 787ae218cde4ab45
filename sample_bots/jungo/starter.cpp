    //
    // view["hand"]    your cards, in an order that never changes; each has ["values"]
    // view["table"]   null, or the combination to beat, with ["count"] and ["value"]
    int act(json view, json legal) {
        std::vector<int> plays;
        for (size_t i = 0; i < legal.size(); i++) {
            if (legal[i]["kind"] == "play" || legal[i]["kind"] == "jungo_law") plays.push_back(i);
        }
        if (!plays.empty()) {
            // Idea: play more cards at once, but do not break up a group that could win later.
            return plays[random() % plays.size()];
        }

        if (view["phase"] == "turn") return legal.size() - 1;  // Nothing beats the table, so draw.

        // We hold a drawn card, or the cards that we beat. The first legal move discards them.
        // Idea: a card is worth keeping beside one that matches it. Look for the kind "keep".
        return 0;
    }
