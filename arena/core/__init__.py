"""What a game is made of: states, moves, events, deals and options. No I/O."""
