import pytest

from localcite.errors import ModelError
from localcite.judges.generative import check_judge, examined, load_judge
from localcite.judges.generative import exam as exam_module
from localcite.judges.protocol import Judgement, Relation
from localcite.settings import Settings
from tests.judges.generative.servers import examinee, inquiry, verdict

QUESTIONS = exam_module.read_exam()


class ScriptedScreen:
    """Gets the first `score` questions right."""

    def __init__(self, score=24):
        self.score = score
        self.checksums = {"screen": str(score)}

    def judge(self, inquiries):
        backed = [q.supported == (n < self.score) for n, q in enumerate(QUESTIONS)]
        relations = [Relation.SUPPORTED if yes else Relation.ABSENT for yes in backed]
        return [Judgement(relation, 0.5, 0, (), True, "screen") for relation in relations]


@pytest.fixture
def settings(server, tmp_path):
    server.reply = examinee()
    return Settings.load(judge="big", judge_url=server.url, cache_dir=tmp_path)


def test_one_answer_to_everything_scores_half():
    assert sum(question.supported for question in QUESTIONS) * 2 == len(QUESTIONS) == 40


@pytest.mark.parametrize(
    ("judge_score", "screen_score", "passes"),
    [(30, 24, True), (29, 24, False), (34, 33, True), (33, 33, False), (40, 40, True)],
)
def test_a_judge_must_be_good_and_beat_the_screen(
    server, settings, judge_score, screen_score, passes
):
    server.reply = examinee(judge_score)
    status = check_judge(settings, ScriptedScreen(screen_score))
    assert status.reachable
    assert status.usable is status.exam.passed is passes


def test_a_failure_is_refused_with_its_score_and_kept(server, settings):
    server.play(verdict("contradicted"))
    for _ in range(2):
        with pytest.raises(ModelError, match=r"11 right of 22 asked.*takes 30.*7B"):
            load_judge(settings, ScriptedScreen())
    assert len(server.requests) == 22


def test_the_exam_is_sat_again_only_when_something_changes(server, settings, monkeypatch):
    def sits(screen_score=24):
        server.requests.clear()
        load_judge(settings, ScriptedScreen(screen_score))
        return bool(server.requests)

    assert sits()
    assert not sits()
    assert sits(screen_score=25)
    server.model["root"] = "/another"
    assert sits()
    monkeypatch.setattr(exam_module, "prompt_hash", lambda: "edited")
    assert sits()
    for result in settings.cache_dir.glob("judge-exams/*"):
        result.write_text("{")
    assert sits()


def test_a_server_that_ignores_the_schema_is_refused_until_mended(server, settings):
    server.enforces_schema = False
    with pytest.raises(ModelError, match="does not enforce"):
        load_judge(settings, ScriptedScreen())
    server.enforces_schema = True
    assert check_judge(settings, ScriptedScreen()).usable


def test_a_breakdown_voids_the_exam(server, settings):
    server.play(verdict("supported"), 503)
    assert "503" in check_judge(settings, ScriptedScreen()).summary
    server.reply = examinee()
    assert check_judge(settings, ScriptedScreen()).usable


@pytest.mark.parametrize("score", [40, 20])
def test_a_server_that_comes_up_late_sits_the_exam_first(server, settings, score):
    server.hangs_up, server.reply = True, examinee(score)
    judge = load_judge(settings, ScriptedScreen())
    assert "cannot be reached" in judge.judge([inquiry()])[0].reason
    assert not check_judge(settings, ScriptedScreen()).reachable
    server.hangs_up = False
    [result] = judge.judge([inquiry()])
    if score == 40:
        assert result.relation is Relation.SUPPORTED
    else:
        assert result.failed
        assert "failed its exam" in result.reason


def test_a_swapped_model_does_not_inherit_the_pass(server, settings, monkeypatch):
    monkeypatch.setattr(examined, "_TRUSTED_SECONDS", 0)
    judge = load_judge(settings, ScriptedScreen())
    server.model["root"] = "/small"
    server.play(verdict("supported"))
    assert "failed its exam" in judge.judge([inquiry()])[0].reason
