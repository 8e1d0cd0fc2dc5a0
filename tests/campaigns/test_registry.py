import pytest

from campaigns.registry import ReconcilerRegistry, ReconcileStage


def test_reconcilers_are_ordered_by_stage_and_then_by_registration():
    registry = ReconcilerRegistry()
    registry.add("damage", order=ReconcileStage.DAMAGE)
    registry.add("first ranks", order=ReconcileStage.RANKS)
    registry.add("second ranks", order=ReconcileStage.RANKS)
    assert list(registry) == ["first ranks", "second ranks", "damage"]


@pytest.mark.parametrize("options", [{}, {"order": 10}])
def test_a_reconciler_needs_a_named_stage(options):
    with pytest.raises(TypeError, match="ReconcileStage"):
        ReconcilerRegistry().add("reconciler", **options)
