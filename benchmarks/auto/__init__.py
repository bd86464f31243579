"""`auto` outside its own benchmark: other attacks, judges, costs, debates, and what it says of each agent."""
