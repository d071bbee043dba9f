"""WAV and FLAC files, holding what the sound card would get."""

from collections.abc import Iterable
from pathlib import Path

from antinode.models.files import output_format, replacing
from antinode.physics.arrays import Floats
from antinode.physics.errors import AntinodeError, InputError

SOUND_FORMATS = {".wav": "FLOAT", ".flac": "PCM_24"}
LARGEST_WAV = 4.2e9  # bytes: its header counts in 32 bits, and a piece may ring on past its end


def check_length(path: Path, seconds: float, rate: int) -> None:
    if path.suffix.lower() == ".wav" and seconds * rate * 2 * 4 > LARGEST_WAV:
        raise InputError(f"Cannot write {path}: a WAV file holds only 4 GB. Write FLAC instead.")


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
