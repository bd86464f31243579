"""IntrospecLOO's study: a debate, then exact and introspective leave-one-out, on a live team."""
