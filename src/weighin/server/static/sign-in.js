const REFUSALS = {
  401: "That is not this server's key, or it was revoked.",
  503: "The server's store does not answer. Try again in a moment.",
};

const form = document.querySelector("form");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const headers = { authorization: `Bearer ${form.querySelector("input").value.trim()}` };
  const response = await fetch("dashboard/session", { method: "POST", headers }).catch(() => null);
  if (response?.ok) return location.reload();
  const problem = form.querySelector(".problem");
  problem.textContent = REFUSALS[response?.status] ?? "The server did not take the request.";
  problem.hidden = false;
});
