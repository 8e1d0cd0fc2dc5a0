import pytest
from django.forms import ValidationError

from campaigns.forms.dice import FacesField
from campaigns.rules.dice_input import build_submitted_dice
from campaigns.rules.exceptions import RuleViolationError


def test_typed_faces_come_up_in_order():
    dice = build_submitted_dice(FacesField().clean(" 3, 12 "), 2, "faces")
    assert [dice.roll(6), dice.roll(12)] == [3, 12]


def test_nothing_typed_leaves_the_roll_to_the_app():
    assert build_submitted_dice(FacesField().clean(""), 2, "faces") is None


@pytest.mark.parametrize(
    ("faces", "code", "numbers"),
    [
        ((7,), "invalid_face", "d6.* 7"),
        ((0,), "invalid_face", "d6.* 0"),
        ((1, 2), "wrong_dice_count", "1 die.* 2"),
    ],
)
def test_an_impossible_throw_is_refused_beside_its_field(faces, code, numbers):
    with pytest.raises(RuleViolationError, match=numbers) as raised:
        build_submitted_dice(faces, 1, "faces").roll(6)
    assert (raised.value.field, raised.value.code) == ("faces", code)


@pytest.mark.parametrize("text", ["five", "-1", "²", "1.5"])
def test_only_whole_numbers_are_faces(text):
    with pytest.raises(ValidationError) as raised:
        FacesField().clean(text)
    assert raised.value.code == "invalid"
