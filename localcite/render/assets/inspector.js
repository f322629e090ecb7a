// Shows one claim's finding at a time, with its source scrolled to the evidence.
(() => {
  // A notebook runs this once for each report that it shows.
  const localcite = (window.localcite ??= {});

  const after = (list, item, step = 1) => list.at((list.indexOf(item) + step) % list.length);

  const choose = (elements, isChosen) => {
    for (const element of elements) element.setAttribute("aria-current", isChosen(element));
  };

  localcite.inspect = (root) => {
    const all = (selector) => [...root.querySelectorAll(selector)];
    const findings = all("[data-finding]");
    const sources = all("[data-source]");
    let finding, source;

    function showSource(chosen) {
      source = chosen;
      choose(sources, (each) => each === source);
      choose(all(".tabs button"), (tab) => tab.dataset.showSource === source?.dataset.source);
      const mark =
        source?.querySelector(".passages .planted") ?? source?.querySelector("mark.current");
      if (!mark) return;
      // Not scrollIntoView, which would move the page too.
      const pane = mark.closest(".passages");
      const below = mark.getBoundingClientRect().top - pane.getBoundingClientRect().top;
      pane.scrollTop += below - pane.clientHeight / 4;
    }

    function showFinding(chosen) {
      if (!chosen) return;
      finding = chosen;
      const index = finding.dataset.finding;
      choose(findings, (each) => each === finding);
      choose(all("[data-claim]"), (claim) => claim.dataset.claim === index);
      for (const mark of all("mark.current")) mark.classList.remove("current");
      for (const mark of all(`mark[data-claims~="${index}"]`)) mark.classList.add("current");
      const link =
        finding.querySelector("[data-fault] [data-show-source]") ??
        finding.querySelector("[data-show-source]");
      // Beside a citation of no source, any source's text would pass for its evidence.
      showSource(sources[link?.dataset.showSource]);
    }

    function moveTo(chosen) {
      showFinding(chosen);
      root.querySelector('[data-claim][aria-current="true"]')?.focus();
    }

    function activate(event) {
      const claim = event.target.closest("[data-claim]");
      const link = event.target.closest("[data-show-source]");
      if (link) showSource(sources[link.dataset.showSource]);
      if (!claim) return;
      showFinding(findings[claim.dataset.claim]);
      finding.scrollIntoView({ block: "nearest" });
    }

    root.addEventListener("click", activate);
    root.addEventListener("keydown", (event) => {
      if (!event.target.matches("[data-claim]") || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      activate(event);
    });

    const problems = all("[data-problem]");
    const nextProblem = () =>
      problems.find((each) => +each.dataset.finding > +finding.dataset.finding) ?? problems[0];
    Object.assign(localcite.keys, {
      j: () => moveTo(after(findings, finding)),
      k: () => moveTo(after(findings, finding, -1)),
      n: () => moveTo(nextProblem()),
      s: () => showSource(after(sources, source)),
    });

    root.classList.add("live");
    showFinding(root.querySelector(".finding.red") ?? problems[0] ?? findings[0]);
    const suspect = root.querySelector("[data-suspect]");
    if (suspect && !problems.length) showSource(sources[suspect.dataset.showSource]);
  };

  localcite.keys = {};
  if (document.body.matches(".localcite-page")) {
    document.addEventListener("keydown", (event) => {
      const typing = event.target.closest("input, select, textarea");
      if (typing && event.key === "Escape") typing.blur();
      const action = Object.hasOwn(localcite.keys, event.key) && localcite.keys[event.key];
      if (!action || typing || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    });
  }
  document.querySelectorAll(".localcite .inspector:not(.live)").forEach(localcite.inspect);
})();
