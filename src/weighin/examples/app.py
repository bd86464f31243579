"""A help desk that sorts its tickets through OpenAI's client, which is pointed at weighin."""

import csv
import os
import sys
from pathlib import Path

from openai import APIConnectionError, OpenAI

GUIDELINE = "Which team should handle this support ticket? Answer with billing, bug or account."

with Path(__file__).with_name("tickets-labelled.csv").open(encoding="utf-8") as file:
    tickets = list(csv.DictReader(file))

address = os.environ.get("OPENAI_BASE_URL", "http://127.0.0.1:8000/v1")
client = OpenAI(base_url=address, api_key=os.environ.get("OPENAI_API_KEY", "unused"))
try:
    client.models.list()
except APIConnectionError:
    sys.exit(f"Nothing answers at {address}. Start `weighin serve` first.")

right = 0
for number, ticket in enumerate(tickets):
    reply = client.chat.completions.create(
        model="weighin",
        messages=[{"role": "system", "content": GUIDELINE}, {"role": "user", "content": ticket["prompt"]}],
    )
    right += ticket["truth"] in (reply.choices[0].message.content or "")
    if number % 5 == 0:  # the desk later learns where one ticket in five belonged
        client.post("/feedback", body={"id": reply.id, "truth": ticket["truth"]}, cast_to=object)
print(f"{right} of {len(tickets)} tickets were sorted correctly.")
