"""A help desk that sorts its tickets through OpenAI's client, which reads OPENAI_BASE_URL."""

import csv
from pathlib import Path

from openai import OpenAI

GUIDELINE = "Which team should handle this support ticket? Answer with billing, bug or account."

with Path(__file__).with_name("tickets-labelled.csv").open(encoding="utf-8") as file:
    tickets = list(csv.DictReader(file))

client, right = OpenAI(), 0
for number, ticket in enumerate(tickets):
    reply = client.chat.completions.create(
        model="weighin",
        messages=[{"role": "system", "content": GUIDELINE}, {"role": "user", "content": ticket["prompt"]}],
    )
    right += ticket["truth"] in (reply.choices[0].message.content or "")
    if number % 5 == 0:  # the desk later learns where one ticket in five belonged
        client.post("/feedback", body={"id": reply.id, "truth": ticket["truth"]}, cast_to=object)
print(f"{right} of {len(tickets)} tickets went to the right team.")
