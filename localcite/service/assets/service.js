// Forms post JSON, and stay as they were typed if the service refuses.
(() => {
  const { keys, inspect } = window.localcite;
  const one = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];

  async function post(form, body) {
    if (form.ariaBusy) return;
    const alert = form.querySelector("[role=alert]") ?? {};
    alert.hidden = true;
    form.ariaBusy = "true";
    try {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(form.action, { method: "POST", headers, body: JSON.stringify(body) });
      if (response.ok) return response;
      alert.textContent = `✗ ${(await response.json()).error}`;
    } catch {
      alert.textContent = "✗ The service did not answer.";
    } finally {
      form.ariaBusy = null;
    }
    alert.hidden = false;
  }

  async function postAndLeave(form, body = Object.fromEntries(new FormData(form))) {
    if (!(await post(form, body))) return;
    if (form.dataset.then) location.assign(form.dataset.then);
    else location.reload();
  }

  function onSubmit(form, handler) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      handler(form);
    });
  }

  function setUpQueue(links) {
    const move = (step) => links[Math.max(links.indexOf(document.activeElement) + step, 0)]?.focus();
    Object.assign(keys, { j: () => move(1), k: () => move(-1) });
    links[0].focus({ preventScroll: true });
  }

  // A decision is final, so it takes two steps: choose it, then confirm it with its reason.
  function setUpDecision(form) {
    const { reason } = form.elements;
    const status = form.querySelector("[role=status]");
    const buttons = all("#decision [data-reason]");
    const corrections = () =>
      all(".correction")
        .filter((select) => select.value)
        .map((select) => ({ ...JSON.parse(select.dataset.of), label: select.value }));
    let chosen;

    function choose(button) {
      if (["", chosen?.dataset.reason].includes(reason.value)) reason.value = button.dataset.reason;
      chosen = button;
      for (const each of buttons) each.ariaPressed = each === chosen;
      const corrected = corrections().length;
      status.textContent = `Enter or click to confirm${corrected ? ` (${corrected} corrected)` : ""}`;
      reason.focus();
      reason.select();
    }

    for (const button of buttons) {
      button.onclick = () => (button === chosen ? form.requestSubmit() : choose(button));
      keys[button.dataset.key] = () => choose(button);
    }
    onSubmit(form, () => {
      if (!chosen) return (status.textContent = "Choose approve or reject");
      const approve = chosen.value === "approve";
      postAndLeave(form, { approve, reason: reason.value, corrections: corrections() });
    });
    one("#correct")?.addEventListener("click", () => {
      const finding = '.finding[aria-current="true"]';
      (one(`${finding} [data-fault] .correction`) ?? one(`${finding} .correction`))?.focus();
    });
    for (const select of all(".correction")) {
      select.onkeydown = (event) => {
        if (event.key !== "Enter") return;
        event.preventDefault();
        select.blur();
      };
    }
  }

  function setUpTrial(form) {
    one("#add-source").onclick = () => {
      const rows = all(".given");
      const row = rows.at(-1).cloneNode(true);
      const [id, text] = row.querySelectorAll("input, textarea");
      id.value = id.dataset.example = rows.length + 1;
      text.value = text.dataset.example = "";
      rows.at(-1).after(row);
      text.focus();
    };
    one("#example").onclick = () => {
      for (const field of all("[data-example]")) field.value = field.dataset.example;
    };
    onSubmit(form, async () => {
      const result = one("#result");
      const sources = all(".given")
        .map((row) => row.querySelectorAll("input, textarea"))
        .map(([id, text]) => ({ id: id.value.trim(), text: text.value }))
        .filter((source) => source.text.trim());
      result.replaceChildren();
      const response = await post(form, { ...Object.fromEntries(new FormData(form)), id: "trial", sources });
      if (!response) return;
      // The service's own template, in which every value is escaped.
      result.innerHTML = await response.text();
      inspect(result.querySelector(".inspector"));
      result.focus({ preventScroll: true });
      result.scrollIntoView();
    });
  }

  for (const control of all("[data-key]")) keys[control.dataset.key] = () => control.click();
  for (const form of all("form[method=post]:not([id])")) onSubmit(form, postAndLeave);
  if (one(".queue a")) setUpQueue(all(".queue a"));
  if (one("#decision")) setUpDecision(one("#decision"));
  if (one("#trial")) setUpTrial(one("#trial"));
})();
