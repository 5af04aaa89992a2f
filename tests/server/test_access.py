"""TLS, mutual TLS and tokens."""

import psutil
import pytest
import requests
import trustme

from linkwalk import Client, InvalidInput, SetupError, Unauthenticated, Unavailable
from linkwalk_server.access import Tls, exposure, own_names, read_tokens, tls_of
from tests.support.graphs import titles, written
from tests.support.processes import run, running_server

TOKEN = "s3cret-token"


@pytest.fixture(scope="module")
def pems(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("pems"), trustme.CA()
    blobs = {"ca": authority.cert_pem}
    for name, issuer in (("server", authority), ("client", authority), ("stranger", trustme.CA())):
        issued = issuer.issue_cert("127.0.0.1")
        blobs |= {name: issued.cert_chain_pems[0], f"{name}_key": issued.private_key_pem}
    for name, blob in blobs.items():
        blob.write_to_path(str(folder / name))
    return {name: folder / name for name in blobs}


def test_tokens_over_tls_guard_every_call_and_stay_out_of_logs(neo4j, sample, pems, tmp_path):
    flags = "--kb", "sample", "--tls-cert", pems["server"], "--tls-key", pems["server_key"]
    with running_server(
        *flags, "--token-file", written(tmp_path / "tokens", f"other\r\n{TOKEN}\r\n")
    ) as server:
        environment = {"LINKWALK_TOKEN": TOKEN, "LINKWALK_CA": str(pems["ca"])}
        assert (
            "/Rome" in run("linkwalk", "link", "--server", server.grpc, stdin="Rome", env=environment).stdout
        )
        for token in (None, "wrong"):
            with Client(server.grpc, token=token, ca=pems["ca"]) as client:
                for call in (client.describe, lambda: list(client.link_many(["Rome"]))):
                    with pytest.raises(Unauthenticated):
                        call()
        with Client(server.grpc, token=TOKEN) as in_the_clear, pytest.raises(Unavailable):
            in_the_clear.describe()

        def status(path, **headers):
            return requests.get(server.http + path, headers=headers, verify=pems["ca"]).status_code

        guarded = ["/v1/describe", "/metrics", "/reconcile", "/reconcile/suggest/type"]
        assert [status(path) for path in guarded] == [401] * 4
        assert [status(path, authorization=f"bearer {TOKEN}") for path in guarded] == [200] * 4
        assert [status(f"{path}?token={TOKEN}") for path in guarded] == [401, 401, 200, 200]
        assert [status("/"), status("/readyz")] == [200, 200]
        visible = server.log.read_text() + str([process.info for process in psutil.process_iter(["cmdline"])])
        assert TOKEN not in visible and neo4j.password not in visible


def test_mutual_tls_admits_only_the_authoritys_certificates(sample, pems):
    variables = {"TLS_CERT": "server", "TLS_KEY": "server_key", "CLIENT_CA": "ca"}
    with running_server(
        "--kb", "sample", env={f"LINKWALK_{k}": str(pems[v]) for k, v in variables.items()}
    ) as server:
        with Client(server.grpc, ca=pems["ca"], cert=pems["client"], key=pems["client_key"]) as client:
            assert titles(client.link("Rome")) == ["Rome"]
        assert requests.get(server.http, verify=pems["ca"], cert=(pems["client"], pems["client_key"])).ok
        for identity in ({}, {"cert": pems["stranger"], "key": pems["stranger_key"]}):
            with Client(server.grpc, ca=pems["ca"], **identity) as client, pytest.raises(Unavailable):
                client.describe()
            with pytest.raises(requests.ConnectionError):
                requests.get(server.http, verify=pems["ca"], cert=tuple(identity.values()) or None)


def test_settings_that_would_guard_nothing_are_refused(pems, tmp_path):
    with pytest.raises(InvalidInput, match="both --tls-cert and --tls-key"):
        tls_of(None, None, pems["ca"])
    with pytest.raises(SetupError, match="cannot use the TLS files"):
        Tls(pems["server"], pems["client_key"]).credentials()
    with pytest.raises(InvalidInput, match="holds no token"):
        read_tokens(written(tmp_path / "tokens", "\n"))


def test_listening_beyond_loopback_unguarded_is_warned_of(pems, server):
    tls = Tls(pems["server"], pems["server_key"])
    assert server.grpc.startswith("127.0.0.1:")
    assert [len(exposure(host, None, [])) for host in ("127.0.0.1", "::1", "localhost", "0.0.0.0")] == [
        0,
        0,
        0,
        2,
    ]
    assert [len(exposure("0.0.0.0", *guards)) for guards in ((tls, []), (None, ["t"]), (tls, ["t"]))] == [
        1,
        1,
        0,
    ]


def test_a_loopback_server_with_no_token_answers_only_to_its_own_names(server):
    replies = [
        requests.get(f"{server.http}/v1/describe", headers={"Host": host})
        for host in ("LOCALHOST:80", "[::1]", "rebound.example:8080", "localhost.rebound.example")
    ]
    assert [reply.status_code for reply in replies] == [200, 200, 403, 403]
    assert "--allow-host rebound.example" in replies[2].text
    assert "proxy.example" in own_names("127.0.0.1", [], ["https://Proxy.example:8443/"])
    assert own_names("127.0.0.1", ["token"], []) is own_names("0.0.0.0", [], []) is None
