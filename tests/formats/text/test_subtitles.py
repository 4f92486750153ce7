import pytest

from tests.formats.translating import TextFiles, saying


@pytest.fixture
def films(tmp_path):
    return TextFiles(tmp_path, "film.srt")


def srt(*cues, step=2):
    timed = ((number, number * step, cue) for number, cue in enumerate(cues, 1))
    return "".join(f"{n}\n00:00:{at:02},000 --> 00:00:{at + 1:02},900\n{cue}\n\n" for n, at, cue in timed)


def test_a_sentence_over_several_cues_is_translated_whole_and_shared_out(films):
    source = srt("When the rain stopped,", "we walked\nto the station.")
    german = saying("Als der Regen endlich aufhörte, gingen wir zum Bahnhof.")

    assert films.texts(source) == ["When the rain stopped, we walked to the station."]
    assert films.translate(source, german) == srt(
        "Als der Regen endlich aufhörte,", "gingen wir zum Bahnhof."
    )


def test_speakers_sounds_and_silences_part_sentences(films):
    assert films.texts(srt("- Come here\n- Why me", "[door slams]", "♪ La la ♪")) == [
        "Come here",
        "Why me",
        "[door slams]",
        "La la",
    ]
    assert films.texts(srt("London", "Paris", step=10)) == ["London", "Paris"]


@pytest.mark.parametrize(
    "cues",
    [
        ["<i>some words</i>", "some words"],
        ['{\\an8}<font color="red">some words</font>'],
        ["-some words?\n- some <b>words</b>!"],
        ["♪ some words ♪", "1984"],
    ],
)
def test_tags_dashes_and_timings_stay(films, cues):
    shouted = [cue.replace("some", "SOME").replace("words", "WORDS") for cue in cues]

    assert films.translate(srt(*cues)) == srt(*shouted)


@pytest.mark.parametrize(
    ("translation", "lines"),
    [
        ("Kurz genug für eine Zeile.", "Kurz genug für eine Zeile."),
        (
            "Wenn es morgen regnet, bleiben wir alle zu Hause.",
            "Wenn es morgen regnet,\nbleiben wir alle zu Hause.",
        ),
        (
            "如果明天继续下大雨的话，我们大家就都留在家里看电影。",
            "如果明天继续下大雨的话，\n我们大家就都留在家里看电影。",
        ),
    ],
)
def test_long_text_is_broken_at_a_pause(films, translation, lines):
    assert films.translate(srt("One\nline."), saying(translation)) == srt(lines)


def test_no_cue_is_left_empty(films):
    assert films.translate(srt("Thank", "you", "so much."), saying("Danke.")) == srt(*["Danke."] * 3)


def test_speech_without_full_stops_is_cut_into_pieces(films):
    found = films.texts(srt(*(f"and then we went on to number {number}" for number in range(28))))

    assert 1 < len(found) < 10


def test_phrases_without_punctuation_or_case_stay_apart(films):
    assert films.texts(srt("你去哪里", "我去学校")) == ["你去哪里", "我去学校"]


def test_vtt_keeps_its_notes_settings_and_voices_and_escapes_text(films):
    vtt = "WEBVTT\n\nNOTE a remark\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Ann><c.loud>{}</c></v>\n"

    assert films.translate(vtt.format("You &amp; I"), saying("a < b --> c")) == vtt.format(
        "a &lt; b --&gt; c"
    )


def test_a_bilingual_cue_shows_both(films):
    assert films.bilingual(srt("- Yes?\n- <i>No.</i>")) == srt("- Yes?\n- <i>No.</i>\n- YES?\n- <i>NO.</i>")


def test_a_file_without_timings_is_refused(films):
    assert "no subtitle timings" in films.refusal("Just some words.")
