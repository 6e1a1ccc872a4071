"""Weigh the experts' held-out scores into calibrated log-odds."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from textkin.arrays import Array
from textkin.fingerprint import counts, learners
from textkin.fingerprint.counts import EACH_USE, ONCE
from textkin.fingerprint.scaling import USUAL_POWERS, Scaling, relative

# What the mix is drawn towards when there are few messages to learn it from.
_USUAL_MIX = np.concatenate([counts.USUAL_MIX, learners.USUAL_MIX])
_FEW = 10  # Messages below which a sender is too noisy to be given a full say.
# Prior standard deviations: of the log of the overall scale, the powers, the mix, and per sender.
_SCALE_SPREAD, _POWER_SPREAD, _MIX_SPREAD, _SENDER_SPREAD = 0.3, 0.1, 0.25, 0.4


@dataclass(frozen=True, eq=False)
class Fusion:
    """A weight for each expert, and what turns the weighted sums into evidence."""

    mix: Array
    scaling: Scaling

    @classmethod
    def fit(cls, scores: Array, counted: Array, lengths: Array, labels: Array) -> "Fusion":
        """Maximise the posterior, given `scores` of shape (experts, messages, senders).

        Senders weigh about the same, so the evidence does not favour those who write more.
        """
        experts, size, senders = scores.shape
        weights = 1 / (np.bincount(labels, minlength=senders)[labels] + _FEW)
        weights *= weights.sum() / max(weights @ weights, 1e-300)  # To the effective size.
        flat = (scores / np.sqrt(lengths, dtype=np.float32)[:, None]).reshape(
            experts, size * senders
        )
        groups = np.array([counted == ONCE, counted == EACH_USE], dtype=np.float32)
        longer = relative(lengths)
        sizes = [1, 2, experts, senders, senders]
        spreads = np.repeat(
            [_SCALE_SPREAD, _POWER_SPREAD, _MIX_SPREAD, _SENDER_SPREAD, _SENDER_SPREAD], sizes
        )

        def unpack(point: Array) -> "Fusion":
            scale, powers, mix, bias, slope = np.split(point * spreads, np.cumsum(sizes)[:-1])
            return cls(
                np.exp(scale) * (_USUAL_MIX + mix), Scaling(USUAL_POWERS + powers, bias, slope)
            )

        def loss(point: Array) -> tuple[float, Array]:
            fusion = unpack(point)
            sums = ((groups * fusion.mix.astype(np.float32)) @ flat).reshape(2, size, senders)
            logs = log_softmax(fusion.scaling.log_odds(sums, lengths), axis=1)
            errors = np.exp(logs)
            errors[np.arange(size), labels] -= 1
            errors *= weights[:, None]
            pulls = errors * longer[:, None] ** fusion.scaling.powers[:, None, None]
            by_mix = (groups * (pulls.reshape(2, -1).astype(np.float32) @ flat.T)).sum(axis=0)
            gradient = np.concatenate(
                [
                    [by_mix @ fusion.mix],
                    (pulls * sums).sum(axis=2) @ np.log(longer),
                    by_mix * np.exp(point[0] * _SCALE_SPREAD),
                    errors.sum(axis=0),
                    np.sqrt(longer) @ errors,
                ]
            )
            fit = -weights @ logs[np.arange(size), labels]
            return fit + point @ point / 2, gradient * spreads + point

        options = {"maxiter": 100, "maxcor": 30, "ftol": 1e-6}
        start, bounds = np.zeros(len(spreads)), [(-8, 8)] * 3 + [(None, None)] * (len(spreads) - 3)
        best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
        return unpack(best.x)
