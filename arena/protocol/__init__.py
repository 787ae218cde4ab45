"""The gRPC messages between the referee and a bot, which are the same for every game."""
