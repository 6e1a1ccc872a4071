import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage, to_tree
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import smacof

from textkin.report.groups import assign_groups
from textkin.report.layout import cluster_order, faithfulness, map_positions
from textkin.report.names import short_names


def similarities_of(points):
    distances = squareform(pdist(points))
    return 1 - distances / distances.max()


def scatter(seed, size, dimensions=5):
    return similarities_of(np.random.default_rng(seed).normal(size=(size, dimensions)))


def test_points_from_a_plane_are_put_back():
    similarities = scatter(0, 40, dimensions=2)
    assert faithfulness(similarities, map_positions(similarities)) > 0.99


def test_the_map_is_as_faithful_as_scikit_learns():
    similarities = scatter(1, 60)
    theirs = smacof(1 - similarities, n_init=4, random_state=0)[0]
    ours = map_positions(similarities)
    assert faithfulness(similarities, ours) > faithfulness(similarities, theirs) - 0.01


@pytest.mark.parametrize("size", [2, 3, 20])
@pytest.mark.parametrize("score", [0.0, 0.6, 1.0])
def test_equal_scores_still_give_a_map(size, score):
    similarities = np.where(np.eye(size), 1, score)
    positions = map_positions(similarities)
    assert positions.shape == (size, 2)
    assert np.abs(positions).max() <= 1
    assert 0 <= faithfulness(similarities, positions) <= 1
    assert sorted(cluster_order(similarities)) == list(range(size))


def test_a_pair_far_closer_than_the_rest_does_not_become_one_dot():
    similarities = np.where(np.eye(12), 1, 0.6)
    similarities[0, 1] = similarities[1, 0] = 0.8
    gaps = pdist(map_positions(similarities))
    assert 0 < gaps[0] == gaps.min()


def test_clusters_are_kept_together():
    cluster = np.arange(30) % 3
    points = np.eye(3)[cluster] * 10 + np.random.default_rng(0).normal(size=(30, 3))
    assert np.count_nonzero(np.diff(cluster[cluster_order(similarities_of(points))])) == 2


@given(st.integers(0, 1000), st.integers(3, 25))
def test_the_order_ignores_the_order_of_the_input(seed, size):
    similarities = scatter(seed, size)
    shuffle = np.random.default_rng(seed).permutation(size)
    shuffled = cluster_order(similarities[np.ix_(shuffle, shuffle)])
    assert shuffle[shuffled].tolist() == cluster_order(similarities).tolist()


@given(st.integers(0, 1000), st.integers(2, 30))
def test_each_of_scipys_clusters_is_side_by_side(seed, size):
    similarities = scatter(seed, size)
    places = np.argsort(cluster_order(similarities))
    tree = linkage(squareform(1 - similarities, checks=False), "average")
    for cluster in to_tree(tree, rd=True)[1]:
        assert np.ptp(places[cluster.pre_order()]) == cluster.count - 1


@given(st.lists(st.text("ab 1é\u0301", min_size=1, max_size=30), unique=True), st.integers(8, 24))
def test_short_names_all_differ(names, most):
    labels = short_names(names, most)
    assert len(set(labels)) == len(names)
    assert all(len(label.replace("\u0301", "")) <= most + 2 for label in labels)


def test_short_names_keep_what_tells_people_apart():
    names = ["Christopher (work)", "Christopher (home)", "+44 7700 900123", "Bartholomew 🇬🇧", "Jo"]
    assert short_names(names, 10) == ["Chr…(work)", "Chr…(home)", "+44…900123", "Bartholom…", "Jo"]
    assert short_names(["Mum 👩‍👩‍👧‍👧🇬🇧 and the others"], 7) == ["Mum 👩‍👩‍👧‍👧🇬🇧…"]


def test_markers_differ_and_rare_labels_share_one():
    labels = [f"Year {year}" for year in range(1, 16) for _ in range(20 - year)] + [None]
    groups, places = assign_groups(labels)
    assert [group.name for group in groups] == [*(f"Year {y}" for y in range(1, 13)), "Other"]
    assert len({(group.colour, group.shape) for group in groups}) == len(groups)
    assert [group.size for group in groups] == np.bincount(places).tolist()
