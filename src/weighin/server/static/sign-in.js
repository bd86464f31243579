const REFUSALS = {
  invalid_api_key: "That is not this server's key, or it was revoked.",
  store_unavailable: "The server's store does not answer. Try again in a moment.",
  team_not_served: "The server was started without the config of this key's team. Tell whoever runs it.",
};

const form = document.querySelector("form");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const headers = { authorization: `Bearer ${form.querySelector("input").value.trim()}` };
  const response = await fetch("dashboard/session", { method: "POST", headers }).catch(() => null);
  if (response?.ok) return location.reload();
  const refusal = await response?.json().catch(() => null);
  const problem = form.querySelector(".problem");
  problem.textContent = REFUSALS[refusal?.error?.code] ?? "The server did not take the request.";
  problem.hidden = false;
});
