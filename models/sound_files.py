"""WAV and FLAC files, holding what the sound card would get."""

from collections.abc import Iterable
from pathlib import Path

from antinode.models.files import output_format, replacing
from antinode.physics.arrays import Floats
from antinode.physics.errors import AntinodeError

SOUND_FORMATS = {".wav": "FLOAT", ".flac": "PCM_24"}


def write_sound(path: Path, blocks: Iterable[Floats], rate: int, channels: int = 2) -> int:
    """Write blocks of samples as they come, never normalised. Returns the number of frames."""
    import soundfile

    subtype = SOUND_FORMATS[output_format(path, SOUND_FORMATS)]
    with replacing(path) as draft:
        try:
            with soundfile.SoundFile(draft, "w", rate, channels, subtype) as file:
                for block in blocks:
                    file.write(block)
                return int(file.frames)
        # soundfile reports a short write, as on a full disk, by a failed assertion.
        except (soundfile.SoundFileError, AssertionError) as error:
            raise AntinodeError(f"Cannot write {path}: check that the disk has room.") from error
