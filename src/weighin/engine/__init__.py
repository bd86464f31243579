"""The one engine. Live questions, given answers, dry runs and replays all run `loop.decide`."""
