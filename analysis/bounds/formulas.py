"""Each theorem's right-hand side, term by term and in its paper's symbols.

Terms for breaking AES, ChaCha or ButterKnife themselves are left out: the primitives are taken as ideal.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count
from math import comb, isqrt

from widebench.impls.primitives.strings import ceil_div

N = 2**128  # the papers' 2^n
BLOCK = 16
TAG_BYTES = 16
HALF_NONCE_BITS = 96  # XAES's U

Terms = dict[str, Fraction]


class OutsideTheoremError(Exception):
    """The theorem has a condition that this use of the key does not meet."""


@dataclass(frozen=True)
class Usage:
    """What one key is used for. All messages have one length, and so have all tweaks."""

    message_bytes: int
    tweak_bytes: int = 0  # an AEAD's nonce
    queries: int = 0
    tweak_reuse: int | None = None  # the most queries under one tweak; None for the theorem's default
    aad_bytes: int = 0
    forgeries: int = 0  # decryption queries, beyond `queries`

    @property
    def m(self) -> int:
        """Blocks in a message."""
        return ceil_div(self.message_bytes, BLOCK)

    @property
    def sigma(self) -> int:
        """Blocks in all: the ddd paper's ceil(sigma / n)."""
        return ceil_div((self.queries + self.forgeries) * self.message_bytes, BLOCK)

    @property
    def same_tweak_pairs(self) -> int:
        """The sum of C(q_W, 2) at its worst: tweaks are filled in turn, and every forgery joins the first."""
        reuse = min(self.tweak_reuse or self.queries, self.queries)
        full, rest = divmod(self.queries, reuse or 1)
        return full * comb(reuse, 2) + comb(rest, 2) + comb(self.forgeries, 2) + reuse * self.forgeries


def _require(condition: bool, text: str) -> None:
    if not condition:
        raise OutsideTheoremError(f"the theorem needs {text}")


def _require_random_nonces(use: Usage) -> None:
    _require(use.tweak_reuse in (None, 1), "nonces that are drawn at random, and not reused")


def _hbsh(use: Usage, epsilon: Fraction) -> Terms:
    pairs = comb(use.queries, 2)
    return {"hash collisions": epsilon * pairs, "block collisions": Fraction(2 * pairs, N)}


def adiantum(use: Usage) -> Terms:
    poly1305_blocks = max(1 + ceil_div(use.tweak_bytes, BLOCK), 2 * ceil_div(use.message_bytes - BLOCK, 1024))
    return _hbsh(use, Fraction(1, N) + Fraction(poly1305_blocks, 2**103))


def hpolyc(use: Usage) -> Terms:
    return _hbsh(use, Fraction(ceil_div(4 + use.tweak_bytes, BLOCK) + use.m - 1, 2**103))


def hctr2(use: Usage) -> Terms:
    q = use.queries
    sigma = q * (ceil_div(use.tweak_bytes, BLOCK) + use.m)
    return {"collisions": Fraction(3 * sigma**2 + 2 * q * sigma + q**2 + 7 * sigma + 2, 2 * N)}


def _docked_double_decker(use: Usage) -> Terms:
    return {"hash collisions under one tweak": use.same_tweak_pairs * Fraction(2 * use.m * N + 1, N**2)}


def ddd(use: Usage) -> Terms:
    return {"XE": Fraction(4 * use.sigma**2, N)} | _docked_double_decker(use)


def ddd_plus(use: Usage) -> Terms:
    # The paper counts the padded tweak's 12-byte pieces once for each block of output.
    rho = use.sigma * ceil_div(use.tweak_bytes + 1, 12)
    return {"XE+": Fraction(3 * rho * use.sigma + 3 * comb(use.sigma, 2), N)} | _docked_double_decker(use)


def bbb_ddd(use: Usage, v: int | None = None, q_x: Fraction | None = None) -> Terms:
    """By default one evaluation of XORP[v] covers a message, and equation 15 gives q_x."""
    v = v or use.m - 1
    if q_x is None:
        q_x = Fraction(use.sigma + (v + 1) * (use.queries + use.forgeries), v)
    _require(128 * (2 * v + 1) ** 2 + 2 * v + 1 <= 2**64, "n (2v + 1)^2 + 2v + 1 <= 2^(n/2)")
    _require(12 * (2 * v + 1) ** 2 * (v + 1) * q_x <= N, "(2v + 1)^2 (v + 1) q_x <= 2^n / 12")
    return {
        "XORP, cubic": (v + 1) ** 4 * q_x**3 / (5 * N**2),
        "XORP, linear": comb(v + 1, 2) * q_x / N,
        "XORP, quadratic": 2 * comb(v + 1, 2) ** 2 * q_x**2 / N**2,
        "XORP under one tweak": Fraction(use.same_tweak_pairs * 4 * (v + 1) ** 2, N),
    } | _docked_double_decker(use)


@dataclass(frozen=True)
class Aaa:
    """aaa with POLYVAL as J, over a cipher whose tweak has w bits."""

    beyond_birthday: bool

    @property
    def w(self) -> int:
        return 96 if self.beyond_birthday else 124

    def chosen_nonces(self, use: Usage) -> Terms:
        """Nonce-respecting unless `tweak_reuse` says otherwise."""
        q_e, reuse = use.queries, use.tweak_reuse or 1
        if reuse == 1:
            return self._cipher_and_forgery(use, reuse=1, tags_seen=1)
        _require(q_e < N, "q_e < 2^tau")
        repeats = comb(q_e, 2) * (self._epsilon(use) + Fraction(1, N**2))
        return self._cipher_and_forgery(use, reuse, tags_seen=q_e) | {"repeated nonces": repeats}

    def random_nonces(self, use: Usage) -> Terms:
        """The last term pays for the assumption that no tweak comes up more than seven times."""
        _require_random_nonces(use)
        q_e = use.queries
        return self._cipher_and_forgery(use, reuse=7, tags_seen=7) | {
            "repeated nonces": 3 * q_e * (self._epsilon(use) + Fraction(1, N**2)),
            "eight equal tweaks": Fraction(comb(q_e, 8), 2 ** (7 * self.w)),
        }

    def _cipher_and_forgery(self, use: Usage, reuse: int, tags_seen: int) -> Terms:
        inner = replace(use, message_bytes=use.message_bytes + TAG_BYTES, tweak_reuse=reuse)
        cipher = bbb_ddd(inner) if self.beyond_birthday else ddd(inner)
        return cipher | {"forgery": use.forgeries * max(self._epsilon(use), Fraction(1, N - tags_seen))}

    def _epsilon(self, use: Usage) -> Fraction:
        """J hashes the rest of the nonce, the associated data and a length block."""
        return Fraction(ceil_div(use.tweak_bytes - self.w // 8 + use.aad_bytes, BLOCK) + 1, N)


def wcfb_as_proved(use: Usage) -> Terms:
    return {"collisions": Fraction(use.queries**2 * (use.m + 2) ** 2, 2 * N)}


def wcfb_as_stated(use: Usage) -> Terms:
    return {"collisions": Fraction(use.queries**2 * (use.m + 2), 2 * N)}


def gem(use: Usage) -> Terms:
    """Theorem 1 with a block cipher as E."""
    _require(use.queries <= N // 4, "q <= 2^(n-2)")
    return {"GEM": Fraction(11 * use.queries**2, N**2)}


def _gem_hashed_blocks(use: Usage) -> int:
    """sigma_H. A query hashes the padded tweak and right part twice, and volF's input once."""
    padded = ceil_div(use.tweak_bytes + 1, 32) + 1 + ceil_div(use.message_bytes - 32, 32) + 1
    return use.queries * (2 * padded + 1)


def _gem_with_hash(use: Usage) -> Terms:
    return gem(use) | {"hash collisions": Fraction(3 * use.queries * _gem_hashed_blocks(use), N**2)}


# Theorems 3 and 4 need sigma_H to cover the blocks hashed and the primitive's calls together, so it is given
# their sum. Theorem 2 counts the weak PRF's advantage twice.


def kohinoor(use: Usage) -> Terms:
    sigma_f = use.queries * (2 + ceil_div(use.message_bytes - 32, 8 * BLOCK))
    return _gem_with_hash(use) | {"TCTR-3": Fraction(2 * (_gem_hashed_blocks(use) + sigma_f) ** 2, N**2)}


def daryainoor(use: Usage) -> Terms:
    sigma_e, q_e = use.queries * (4 + use.m - 2), 3 * use.queries
    _require(sigma_e <= N // 16, "sigma_E <= 2^(n-4)")
    root = Fraction(isqrt(sigma_e * N) + 1, N)  # of sigma_E / 2^n, rounded up in its 128th bit
    return _gem_with_hash(use) | {
        "SoCTR collisions": Fraction(2 * 5 * (_gem_hashed_blocks(use) + sigma_e + 2 * q_e) ** 2, N**2),
        "sum of permutations": 2 * Fraction(sigma_e, N) * root,
    }


def multicollision(draws: int, ways: int, bits: int) -> Fraction:
    """The union bound on `ways` of the random strings being equal."""
    return Fraction(comb(draws, ways), 2 ** (bits * (ways - 1)))


def nonce_collision(use: Usage) -> Terms:
    _require_random_nonces(use)
    return {"nonce collisions": multicollision(use.queries, 2, 8 * use.tweak_bytes)}


def messages_per_derived_key(messages: int, risk: Fraction) -> int:
    """The most messages that share one of XAES's GCM keys, except with probability `risk`."""
    _require(messages <= 2 ** (HALF_NONCE_BITS + 1), "q <= 2^97")
    return next(most for most in count(1) if multicollision(messages, most + 1, HALF_NONCE_BITS) <= risk)


def kc_xaes_commitment(use: Usage) -> Terms:
    """Here a query is a call to the ideal cipher."""
    q = use.queries
    _require(2 * q < N, "q < 2^(n-1)")
    room = N - 2 * q

    def terms(beta: int) -> Terms:
        return {
            "many partial collisions": Fraction(q * comb(q - 1, beta), room**beta),
            "a partial collision completed": Fraction(4 * (beta - 1) * q, room),
            "forward collisions": Fraction(3 * comb(q, 2), room**2),
        }

    # The sum is convex in beta wherever it is below 1, so the first rise marks the least.
    beta = 1
    while beta < 128 and sum(terms(beta + 1).values()) < sum(terms(beta).values()):
        beta += 1
    return terms(beta)
