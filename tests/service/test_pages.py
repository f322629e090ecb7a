from playwright.sync_api import expect

from localcite.gate import Gate
from tests.browser import HOSTILE, assert_inert, fits_its_window
from tests.gate.answers import CONTRADICTED, LEAVE, MISQUOTE, POISON, SOURCES, UNBACKED, Scripted
from tests.service.running import bearing, record, submit


def test_from_submission_to_sign_off_by_keyboard(client, store, page):
    app = store.keys.add("app", "default", can_submit=True)
    ana = store.keys.add("ana", "default", can_review=True)
    submit(client, "held", UNBACKED, app)
    submit(client, "misquoted", f"{LEAVE} [1]. {MISQUOTE} [3].", app)
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    page.goto(f"{client.server.url}/queue")
    page.get_by_label("Key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("unknown or revoked")
    page.get_by_label("Key").fill(ana)
    page.keyboard.press("Enter")
    expect(page.locator(".queue a")).to_have_text(["misquoted", "held"])
    expect(page.locator(".queue a").first).to_be_focused()

    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("del, ins")).to_have_text(["profit", "speed"])
    expect(page.locator("mark.current:visible")).to_contain_text("before speed")
    page.keyboard.type("r")
    with page.expect_navigation():
        page.keyboard.press("Enter")

    expect(page.locator(".heading")).to_contain_text("held")
    page.keyboard.type("cs\naThe car is in the contract")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("The queue is clear")

    rejected, approved = (
        client.get(f"/v1/outcomes/{trace_id}", headers=bearing(app)).json()
        for trace_id in ("misquoted", "held")
    )
    assert (rejected["review_state"], rejected["answer"]) == ("rejected", None)
    assert approved["answer"] == UNBACKED
    review = approved["review"]
    assert (review["reviewer"], review["reason"]) == ("ana", "The car is in the contract")
    assert review["corrections"] == [{"claim": 1, "citation_id": "2", "label": "supported"}]
    assert all(url.startswith(client.server.url) for url in requests)

    page.get_by_text("Sign out").click()
    expect(page.get_by_label("Key")).to_be_visible()


def test_a_second_decision_is_refused_and_keeps_what_was_typed(client, page):
    submit(client, "a", UNBACKED)
    page.goto(f"{client.server.url}/queue/a")
    client.post("/v1/queue/a/decision", json={"approve": False, "reason": "Wrong"})
    page.keyboard.type("aLooks fine\n")
    expect(page.get_by_role("alert")).to_contain_text("already rejected")
    expect(page.get_by_label("Reason")).to_have_value("Looks fine")


def test_evidence_after_emoji_and_cjk_is_highlighted_and_scrolled_to(client, page):
    noise = "👩‍👩‍👧😀 𠮷野家の休暇規定。\r\n\r\n" * 400
    answer = f"😀𠮷 {MISQUOTE} [1]."
    submit(client, "a", answer, sources=[f"{noise}{SOURCES['3']}\n\n{noise}"])
    page.goto(f"{client.server.url}/queue/a")
    expect(page.locator("mark.current")).to_have_text("Safety comes before speed on every site")
    expect(page.locator("mark.current")).to_be_in_viewport(ratio=1)
    expect(page.locator(".answer .marker")).to_have_text("[1]")
    assert page.locator(".answer").text_content() == answer


def test_repair_attempts_show_on_the_item(serve, watched, store, page):
    generator = Scripted(UNBACKED, RuntimeError(HOSTILE))
    settings = {"max_citation_repair_attempts": 2, "on_exhausted": "queue"}
    client = serve(Gate(watched, store=store, generator=generator, **settings))
    client.post("/v1/repair", json=record("a", CONTRADICTED))
    page.goto(f"{client.server.url}/queue/a")
    summaries = page.locator(".repair summary")
    expect(summaries).to_contain_text(["Original answer", "Attempt 1", "Attempt 2"])
    assert_inert(page)


def test_hostile_text_stays_text_on_every_page_of_a_phone(client, page):
    source = dict.fromkeys(("id", "title", "url"), HOSTILE) | {"text": f"{HOSTILE} {POISON}"}
    claims = [{"text": HOSTILE, "citation_ids": [HOSTILE]}]
    submit(client, HOSTILE, HOSTILE, question=HOSTILE, claims=claims, sources=[source])
    entry = client.get("/v1/queue").json()["items"][0]["entry"]["id"]
    page.set_viewport_size({"width": 360, "height": 700})

    for path in ("/dashboard", "/queue", f"/queue/{entry}"):
        page.goto(client.server.url + path)
        assert_inert(page)
        assert fits_its_window(page), path
    expect(page.locator(".passages .planted").first).to_be_visible()
    page.get_by_label("Correct this verdict").select_option("contradicted")
    page.get_by_label("Reason").fill(HOSTILE)
    with page.expect_navigation():
        page.get_by_role("button", name="Reject").click()
        page.get_by_role("button", name="Reject").click()
    page.goto(f"{client.server.url}/queue/{entry}")
    expect(page.locator(".finding")).to_contain_text("Corrected to contradicted")
    assert_inert(page)

    page.goto(f"{client.server.url}/try")
    page.get_by_label("Answer").fill(f"{HOSTILE} [1]")
    page.get_by_label("Source text").first.fill(source["text"])
    page.get_by_role("button", name="Verify").click()
    expect(page.locator("#result .heading")).to_be_visible()
    assert_inert(page)
    assert fits_its_window(page)
    page.goto(f"{client.server.url}/docs")
    expect(page.locator("main")).to_contain_text("/v1/verify-many")
    assert fits_its_window(page)


def test_the_dashboard_plots_decisions_and_resets_the_breaker(serve, watched, store, page):
    client = serve(Gate(watched, store=store, breaker_low_answers=1, breaker_low_citations=1))
    submit(client, "a")
    submit(client, "b", UNBACKED)
    submit(client, "c", f"{LEAVE} [9].")
    page.goto(f"{client.server.url}/dashboard?days=1")
    expect(page.locator(".tile strong")).to_have_text(["1", "1", "1", "2", "Open"])
    expect(page.locator(".chart > rect")).to_have_count(3)
    page.get_by_label("Reason").fill("Index rebuilt")
    page.keyboard.press("Enter")
    expect(page.locator(".tile strong").last).to_have_text("Closed")


def test_trying_an_answer_touches_neither_log_nor_breaker(serve, watched, store, page):
    gate = Gate(
        watched, store=store, breaker_low_trust=1, breaker_low_answers=1, breaker_low_citations=1
    )
    page.goto(f"{serve(gate).server.url}/try")
    page.get_by_text("Add a source").click()
    page.get_by_text("Fill in an example").click()
    page.get_by_role("button", name="Verify").click()
    expect(page.locator("#result .heading")).to_contain_text("Block")
    expect(page.locator("mark.current")).to_contain_text("25 days")
    assert store.head().number == 0
    assert not gate.breaker.state().is_open


def test_another_sites_page_cannot_sign_off(serve, store, page):
    client, other = serve(), serve()
    submit(client, "a", UNBACKED)
    # Another port is another origin, yet shares cookies; the route lifts that page's own policy.
    page.route(f"{other.server.url}/**", lambda route: route.fulfill(body="another site"))
    page.goto(f"{other.server.url}/")
    page.set_content(
        f"<form method=post enctype=text/plain action='{client.server.url}/v1/queue/a/decision'>"
        """<input name='{"approve": true, "reason": "' value='"}'><button>Go</button></form>"""
    )
    with page.expect_navigation() as navigation:
        page.get_by_text("Go").click()
    assert navigation.value.status == 403
    assert store.queue.count() == 1
