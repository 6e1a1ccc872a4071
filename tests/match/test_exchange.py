import dataclasses
from operator import mul

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textkin.errors import ModelMismatch
from textkin.match import Match, PaperSignature, Profile
from textkin.match.channel import Channel
from textkin.match.errors import DamagedEnvelope, NothingInCommon
from textkin.match.private import SubjectVector
from textkin.match.sodium import NativeSodium
from textkin.style.profile import style_scores
from textkin.wmd import Signature
from textkin.words.profile import similarity_of


def played(first, second):
    inviter = Match.invite(first)
    joiner = Match.join(inviter.invitation.code, second)
    to_joiner, to_inviter = inviter.answer(joiner.offer), joiner.answer(inviter.offer)
    firsts = inviter.finish(to_inviter), joiner.finish(to_joiner)
    assert inviter.scores == joiner.scores
    assert firsts == (next(iter(inviter.scores.values())).similarity,) * 2
    return inviter, joiner


def play(first, second):
    return {name: score.similarity for name, score in played(first, second)[0].scores.items()}


def signature(vectors, weights=None):
    made = Signature(vectors, weights or [1] * len(vectors), model="embedding")
    return PaperSignature.from_bytes(made.pack())


@pytest.fixture
def quick():
    """Two sides of the paper's protocol: the same state machine, without the curve's cost."""
    inviter = Match.invite(signature([[1, 0]]))
    return inviter, Match.join(inviter.invitation.code, signature([[0, 1]]))


@settings(max_examples=2)
@given(seed=st.integers())
def test_both_sides_get_exactly_the_plain_scores(profile, seed):
    first, second = profile(seed, subjects="lexicon"), profile(seed + 1, subjects="lexicon")
    rows = ([[*own.style.values, own.style.noise]] for own in (first, second))
    dot = sum(map(mul, first.subjects.values, second.subjects.values))
    assert play(first, second) == {"style": style_scores(*rows), "subjects": similarity_of(dot)}


def test_opposite_subjects_with_the_largest_values_score_zero():
    vectors = (SubjectVector((value, *[0] * 2047), "lexicon") for value in (1024, -1024))
    assert play(*(Profile(subjects=vector) for vector in vectors)) == {"subjects": 0}


@pytest.mark.parametrize("order", [1, -1])
def test_subjects_are_compared_only_if_both_choose_them(profile, order):
    inviter, joiner = played(*[profile(1, subjects="lexicon"), profile(2)][::order])
    assert list(inviter.scores) == ["style"]
    assert (len(joiner.offer), len(inviter.reply), len(joiner.reply)) == (32851, 170, 170)


def test_a_partner_cannot_switch_subjects_on(profile):
    inviter = Match.invite(profile(1))
    joiner = Match.join(inviter.invitation.code, profile(2, subjects="lexicon"))
    joiner.measures = ("style", "subjects")
    assert len(inviter.answer(joiner._seal_offer())) == 170  # Room for one answer.
    inviter = Match.invite(profile(1))
    joiner = Match.join(inviter.invitation.code, profile(2, subjects="lexicon"))
    joiner.measures = ("subjects",)
    with pytest.raises(DamagedEnvelope):
        inviter.answer(joiner._seal_offer())


def test_signatures_give_equation_4_on_both_sides():
    first, second = signature([[1, 0], [0, 1]], [3, 1]), signature([[1, 0]])
    assert play(first, second) == {"paper": 1 - 0.25 / 2}


def test_a_partner_who_could_get_no_score_is_told_before_anything_is_sent(profile):
    code = Match.invite(profile(1, subjects="lexicon")).invitation.code
    with pytest.raises(ModelMismatch, match="another word list"):
        Match.join(code, profile(2, subjects="another"))
    with pytest.raises(ModelMismatch, match="upgrade on both sides"):
        Match.join(code, profile(2, style="another"))
    with pytest.raises(NothingInCommon, match="for the private protocol"):
        Match.join(code, signature([[1, 0]]))
    old, new = profile(1, style=None, subjects="lexicon"), profile(2)
    with pytest.raises(NothingInCommon, match="compares only subjects"):
        Match.join(Match.invite(old).invitation.code, new)
    with pytest.raises(NothingInCommon, match="holds only subjects"):
        Match.join(Match.invite(new).invitation.code, old)


def test_a_restored_side_carries_on_and_still_answers_one_offer(pair, profile):
    inviter, joiner = pair
    inviter = Match.from_state(inviter.state())
    reply = inviter.answer(joiner.offer)
    inviter = Match.from_state(inviter.state())
    with pytest.raises(DamagedEnvelope, match="second offer"):
        inviter.answer(Match.join(inviter.invitation.code, profile(3)).offer)
    assert inviter.answer(joiner.offer) == reply
    assert inviter.finish(joiner.answer(inviter.offer)) == joiner.finish(reply)


def test_repeating_a_step_gives_the_same_result(pair):
    inviter, joiner = pair
    assert inviter.answer(joiner.offer) == inviter.answer(joiner.offer)
    reply = joiner.answer(inviter.offer)
    assert inviter.finish(reply) == inviter.finish(reply)


def test_codes_and_envelopes_are_taken_as_transports_deliver_them():
    inviter = Match.invite(signature([[1, 0]]))
    joiner = Match.join(f"{inviter.invitation.code}\r\n", signature([[0, 1]]))
    inviter.answer(bytearray(joiner.offer))
    assert inviter.finish(memoryview(joiner.answer(inviter.offer))) == 0.5


def test_reflected_envelopes_are_refused(quick):
    inviter, joiner = quick
    with pytest.raises(DamagedEnvelope):
        inviter.answer(inviter.offer)
    reply = inviter.answer(joiner.offer)
    with pytest.raises(DamagedEnvelope):
        inviter.finish(reply)


def test_reordered_envelopes_are_refused_and_change_nothing(quick):
    inviter, joiner = quick
    reply = joiner.answer(inviter.offer)
    for step, envelope in [(inviter.answer, reply), (inviter.finish, reply)]:
        with pytest.raises(DamagedEnvelope):
            step(envelope)
    inviter.answer(joiner.offer)
    with pytest.raises(DamagedEnvelope):
        inviter.finish(joiner.offer)
    assert inviter.finish(reply) == 0.5


def test_envelopes_replayed_from_another_match_are_refused(quick):
    inviter, joiner = quick
    later = Match.invite(signature([[1, 0]]))
    with pytest.raises(DamagedEnvelope):
        later.answer(joiner.offer)
    later.answer(Match.join(later.invitation.code, signature([[0, 1]])).offer)
    with pytest.raises(DamagedEnvelope):
        later.finish(joiner.answer(inviter.offer))


def test_a_second_joiner_is_not_answered_and_cannot_cross_the_first(quick):
    inviter, joiner = quick
    second = Match.join(inviter.invitation.code, signature([[1, 1]]))
    to_joiner, from_second = inviter.answer(joiner.offer), second.answer(inviter.offer)
    with pytest.raises(DamagedEnvelope, match="second offer"):
        inviter.answer(second.offer)
    with pytest.raises(DamagedEnvelope, match="another offer"):
        inviter.finish(from_second)
    with pytest.raises(DamagedEnvelope, match="another offer"):
        second.finish(to_joiner)


def test_only_one_reply_is_decrypted(quick):
    inviter, joiner = quick
    inviter.answer(joiner.offer)
    reply = joiner.answer(inviter.offer)
    inviter.finish(reply)
    opening, sealing = (
        Channel(inviter.invitation, role, NativeSodium()) for role in ("inviter", "joiner")
    )
    with pytest.raises(DamagedEnvelope, match="second reply"):
        inviter.finish(sealing.seal("reply", opening.open("reply", reply)))


def test_any_changed_byte_or_length_is_refused(quick):
    inviter, joiner = quick
    inviter.answer(joiner.offer)
    for step, envelope in [
        (inviter.answer, joiner.offer),
        (inviter.finish, joiner.answer(inviter.offer)),
    ]:
        flipped = [
            envelope[:at] + bytes([envelope[at] ^ 1]) + envelope[at + 1 :]
            for at in [*range(170), len(envelope) - 1]
        ]
        for damaged in [*flipped, b"", envelope[:-1], envelope + b"\0"]:
            with pytest.raises(DamagedEnvelope, match="damaged"):
                step(damaged)


def test_a_partners_damaged_signature_gives_no_score():
    good = signature([[1, 0]])
    with pytest.raises(DamagedEnvelope, match="signature is damaged"):
        play(good, dataclasses.replace(good, data=good.data[:-30]))
