import pytest

from audio.devices.choice import Device, DeviceError, candidates, formats


def plugged_in(*cards, default=True):
    """Devices as PortAudio lists them on a Raspberry Pi, numbered in this order."""
    devices = [Device(n, f"{name} (hw:{n},0)", ins, outs, 48_000) for n, (name, ins, outs) in enumerate(cards)]
    return [*devices, Device(len(cards), "default", 32, 32, 44_100, ("microphone", "speaker"))] if default else devices


HDMI, JACK = ("vc4-hdmi-0: MAI PCM i2s-hifi-0", 0, 2), ("bcm2835 Headphones: -", 0, 8)
WEBCAM, SPEAKERPHONE = ("C270 HD WEBCAM: USB Audio", 1, 0), ("Jabra SPEAK 410 USB: Audio", 1, 2)

ARRAY, HAT = (
    ("ReSpeaker 4 Mic Array (UAC1.0): USB Audio", 6, 2),
    ("seeed-2mic-voicecard: bcm2835-i2s-wm8960-hifi", 2, 2),
)
NAMELESS_HAT, ADAPTER = ("simple-card: bcm2835-i2s-codec", 2, 2), ("USB Audio Device: -", 1, 2)
MICROPHONE, SPEAKER = ("USB PnP Sound Device: Audio", 1, 0), ("UACDemoV1.0: USB Audio", 0, 2)


def chosen(devices, name=""):
    return [candidates(devices, role, name)[0].label for role in ("microphone", "speaker")]


def test_a_usb_device_with_both_is_preferred():
    assert chosen(plugged_in(HDMI, JACK, WEBCAM, SPEAKERPHONE)) == [SPEAKERPHONE[0]] * 2


def test_then_the_systems_choice():
    assert chosen(plugged_in(HDMI, JACK, WEBCAM)) == ["default"] * 2


def test_then_any_card_but_a_screens_last():
    assert chosen(plugged_in(HDMI, JACK, WEBCAM, default=False)) == [WEBCAM[0], JACK[0]]


@pytest.mark.parametrize("name", ["jabra", SPEAKERPHONE[0], f"{SPEAKERPHONE[0]} (hw:7,0)"])
def test_a_name_finds_its_device_when_card_numbers_change(name):
    assert chosen(plugged_in(SPEAKERPHONE, JACK), name) == [SPEAKERPHONE[0]] * 2
    assert chosen(plugged_in(HDMI, WEBCAM, JACK, SPEAKERPHONE), name) == [SPEAKERPHONE[0]] * 2


def test_a_whole_name_beats_a_part_of_one():
    assert chosen([Device(9, "sysdefault", 2, 2, 48_000), *plugged_in()], "Default") == ["default"] * 2


def test_a_wrong_name_lists_the_choices():
    with pytest.raises(DeviceError, match=r'"yeti" is absent or busy.*"C270 HD WEBCAM: USB Audio", "default"$'):
        candidates(plugged_in(JACK, WEBCAM), "microphone", "yeti")


def test_no_microphone_offers_typing():
    with pytest.raises(DeviceError, match=r"No microphone.*play --text"):
        candidates(plugged_in(JACK, default=False), "microphone", "")


def test_every_real_channel_is_wanted_but_not_a_sound_servers_thirty_two():
    array, server = plugged_in(ARRAY)
    assert formats(array, "microphone")[:2] == [(16_000, 6), (48_000, 6)]
    assert formats(server, "microphone")[0] == (16_000, 2)
    assert formats(server, "microphone", least_channels=4)[0] == (16_000, 4)


def test_a_speaker_is_asked_for_16_khz_only_when_all_else_is_refused():
    for device in plugged_in(SPEAKERPHONE):
        rates = [rate for rate, channels in formats(device, "speaker") if channels == 2]
        assert (rates[0], rates[-2:]) == (48_000, [16_000, 8_000])


def test_a_hat_has_both_microphones_opened_at_its_speakers_rate():
    hat, _ = plugged_in(HAT)
    assert formats(hat, "microphone")[0] == formats(hat, "speaker")[0] == (48_000, 2)


@pytest.mark.parametrize("default", [False, True])
@pytest.mark.parametrize(
    ("added", "microphone", "speaker"),
    [
        ([HAT], HAT, HAT),
        ([NAMELESS_HAT], NAMELESS_HAT, NAMELESS_HAT),
        ([ARRAY], ARRAY, ARRAY),
        ([ARRAY, SPEAKER], ARRAY, SPEAKER),
        ([HAT, SPEAKER], HAT, SPEAKER),
        ([MICROPHONE, SPEAKER], MICROPHONE, SPEAKER),
        ([MICROPHONE, ADAPTER], MICROPHONE, ADAPTER),
        ([ARRAY, ADAPTER], ARRAY, ADAPTER),
        ([WEBCAM, ADAPTER], ADAPTER, ADAPTER),
        ([HAT, SPEAKER, SPEAKERPHONE], SPEAKERPHONE, SPEAKERPHONE),
    ],
)
def test_what_was_added_to_a_pi_is_preferred_to_its_own_sockets(added, microphone, speaker, default):
    for cards in ([HDMI, JACK, *added], [*added[::-1], JACK, HDMI]):
        assert chosen(plugged_in(*cards, default=default)) == [microphone[0], speaker[0]]


def test_a_laptops_own_card_is_left_to_its_sound_server():
    assert (
        chosen(plugged_in(("HDA Intel PCH: ALC257 Analog", 2, 2), ("HDA Intel PCH: HDMI 0", 0, 8))) == ["default"] * 2
    )


def test_a_conference_camera_is_no_speakerphone():
    assert chosen(plugged_in(HDMI, JACK, ("Anker PowerConf C200: USB Audio", 2, 0), MICROPHONE))[0] == MICROPHONE[0]


def test_a_microphones_socket_comes_after_the_pis_own():
    yeti = ("Yeti Stereo Microphone: USB Audio", 2, 2)
    assert chosen(plugged_in(HDMI, JACK, yeti, default=False)) == [yeti[0], JACK[0]]


def test_a_speaker_that_was_not_heard_comes_last_unless_it_cancels_its_own_sound():
    for added, wanted in ((ADAPTER, JACK), (SPEAKERPHONE, SPEAKERPHONE)):
        assert candidates(plugged_in(JACK, added, default=False), "speaker", "", [added[0]])[0].label == wanted[0]
