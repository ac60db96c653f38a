"""The Python side of conform. It runs the binary and reads its reports; it judges no case."""
