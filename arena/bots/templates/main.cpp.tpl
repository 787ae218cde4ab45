// A $game bot. Edit act(), which is called for each decision.

#include <iostream>
#include <map>
#include <random>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

using json = nlohmann::json;

// Many games run at once. Each has a Bot of its own, so keep your notes in members, not in globals.
struct Bot {
    std::vector<json> history;  // Every event that you have seen in this game.
    std::mt19937 random;        // Repeatable random numbers.

    // Returns an index into legal. To print, use std::cerr, as in: std::cerr << view << "\n";
$act};

// You do not need to change this. It reads a line for each turn, and writes the answer.
int main() {
    std::ios::sync_with_stdio(false);
    std::map<json, Bot> bots;
    for (std::string line; std::getline(std::cin, line);) {
        json message = json::parse(line);
        if (message["type"] == "end") bots.erase(message["game"]);
        if (message["type"] != "turn") continue;

        auto [found, is_new] = bots.try_emplace(message["game"]);
        Bot& bot = found->second;
        if (is_new) bot.random.seed(message["seed"].get<unsigned>());
        for (json& event : message["events"]) bot.history.push_back(std::move(event));
        json answer;
        try {
            answer = bot.act(message["view"], message["legal"]);
        } catch (const std::exception& error) {
            // This loses one game, and the others go on.
            answer = {{"fault", "error"}, {"text", std::string("act() threw: ") + error.what()}};
        }
        std::cout << answer << std::endl;
    }
}
