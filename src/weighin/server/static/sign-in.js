const form = document.querySelector("form");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const headers = { authorization: `Bearer ${form.querySelector("input").value.trim()}` };
  const response = await fetch("dashboard/session", { method: "POST", headers }).catch(() => null);
  if (response?.ok) return location.reload();
  const problem = form.querySelector(".problem");
  problem.textContent =
    response?.status === 401 ? "That is not this server's key." : "The server did not take the request.";
  problem.hidden = false;
});
