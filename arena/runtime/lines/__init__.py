"""The bridge, which speaks gRPC for a program that reads and writes lines."""
