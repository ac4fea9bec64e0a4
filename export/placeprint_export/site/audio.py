"""Audio for the site: without its tags, and converted only if some browser could not play it."""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

import av
from av.container import InputContainer, OutputContainer

from placeprint.errors import ContentError
from placeprint_export.site.hosts import MAX_FILE_BYTES

_FORMATS = "aac,aiff,amr,asf,caf,flac,matroska,mov,mp3,ogg,wav"
"""As FFmpeg names them. None is a playlist, which would have it open other files."""
_PLAYED = {"mp3": ".mp3", "aac": ".m4a"} | dict.fromkeys(
    ("pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_f32le"), ".wav"
)
"""The codecs that browsers play, each with the ending of the file that they play it from."""
_OPTIONS = {".mp3": {"id3v2_version": "0"}, ".m4a": {"movflags": "+faststart"}}
"""No empty tag, and the index first, so that it plays while it loads."""
_CONVERTED_RATE, _BITS_A_CHANNEL = 44100, 64_000
_NO_LENGTH = 0x7FFF0000
"""A WAV file that was written as a stream states this length or more, so it always ends early."""

Packets: TypeAlias = "Iterator[av.Packet[av.AudioStream]]"


def clean_audio(path: Path) -> tuple[bytes, str]:
    """The bytes to publish, and their ending. The kind is told by content."""
    _check_size(path, path.stat().st_size)
    not_audio = ContentError(f"{path}: is not audio that can be read. Save it as MP3, M4A or WAV.")
    damaged = ContentError(f"{path}: is damaged or cut off. Copy it again.")
    data = path.read_bytes()
    try:
        source = av.open(io.BytesIO(data), "r", options={"format_whitelist": _FORMATS})
    except av.FFmpegError as error:
        raise damaged if b"ftyp" in data[:8] or b"WAVE" in data[:12] else not_audio from error
    with source:
        cover, sounds = av.stream.Disposition.attached_pic, source.streams.audio
        is_film = any(cover not in stream.disposition for stream in source.streams.video)
        if is_film or not (sounds and sounds[0].codec_context):  # it has none without a decoder
            raise not_audio
        streamed = source.format.name == "wav" and int.from_bytes(data[4:8], "little") >= _NO_LENGTH
        try:
            sound, ending = _rewritten(sounds[0], _packets(source, streamed))
        except (av.FFmpegError, EOFError) as error:
            raise damaged from error
    _check_size(path, len(sound))
    return sound, ending


def _check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise ContentError(
            f"{path}: is over {MAX_FILE_BYTES >> 20} MiB, which some hosts refuse. "
            "Save it as a smaller MP3."
        )


def _rewritten(stream: av.AudioStream, packets: Packets) -> tuple[bytes, str]:
    """A new file that is given the sound alone, so no tag, date or cover can come along."""
    played = _PLAYED.get(stream.codec_context.codec.canonical_name)
    ending = played or ".mp3"
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"sound{ending}")
        options = {"fflags": "+bitexact"} | _OPTIONS.get(ending, {})
        with av.open(str(file), "w", container_options=options) as target:
            (_copy if played else _convert)(stream, packets, target)
        return file.read_bytes(), ending


def _packets(source: InputContainer, streamed: bool) -> Packets:
    """Raises EOFError if the file is cut off, or has no sound."""
    count = 0
    for packet in source.demux(source.streams.audio[0]):
        if packet.is_corrupt and not streamed:
            raise EOFError
        # FFmpeg hands on the tags after an MP3's sound as if they were frames, which start with FF.
        if packet.size and (source.format.name != "mp3" or bytes(packet)[0] == 0xFF):
            count += 1
            yield packet
    if not count:
        raise EOFError


def _copy(stream: av.AudioStream, packets: Packets, target: OutputContainer) -> None:
    copy = target.add_stream_from_template(stream, opaque=True)
    for packet in packets:
        packet.stream = copy
        target.mux(packet)


def _convert(stream: av.AudioStream, packets: Packets, target: OutputContainer) -> None:
    channels = min(stream.channels, 2)
    mp3 = target.add_stream("mp3", _CONVERTED_RATE, layout=("mono", "stereo")[channels - 1])
    mp3.bit_rate = _BITS_A_CHANNEL * channels
    for packet in packets:
        for frame in stream.decode(packet):
            frame.pts = None
            target.mux(mp3.encode(frame))
    target.mux(mp3.encode(None))
