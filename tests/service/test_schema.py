import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.gate.answers import UNBACKED
from tests.service.running import submit, wait_until

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


def test_schemathesis_finds_no_server_error_and_no_undescribed_response(client):
    submit(client, "0", UNBACKED)
    wait_until(lambda: client.get("/readyz").is_success)
    schema = schemathesis.openapi.from_dict(client.get("/openapi.json").json())
    for found in schema.get_all_operations():
        operation = found.ok()
        modes = [
            operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode
        ]

        @settings(max_examples=12, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(st.one_of(modes))
        def fuzz(case):
            case.call_and_validate(base_url=client.server.url, checks=CHECKS, timeout=180)

        fuzz()
