"""The runner and every mode, under AddressSanitizer and UBSan."""

from tests.support import widebench
from widebench.harness.catalog import Catalog

# Without forced inlining, the build takes a fraction of the time.
SANITIZED = "c++ -O0 -g0 -fsanitize=address,undefined -fno-sanitize-recover=all -DWB_NO_FORCED_INLINE"


def test_every_family_verifies_and_the_timing_path_runs(tmp_path):
    one_of_each = {(mode.folder, mode.reference): mode.name for mode in Catalog()}
    modes = ",".join(one_of_each.values())
    outcome = widebench("verify", "--modes", modes, "--impls=best", "--compiler", SANITIZED, "--format=json")
    assert [row for row in outcome.rows if row["status"] != "ok"] == []

    timing = "--modes=xts-aes128", "--sizes=17", "--ops=encrypt,setkey", "--batch=3", "--out", tmp_path
    outcome = widebench("sweep", *timing, "--compiler", SANITIZED)
    assert outcome.status == 0, outcome.err
