from asmgen.symmetric import aes, aes_rounds, keccak, sha2, sha2_blocks, sha256_avr
from asmgen.text import Job

FOLDER = "common/symmetric"


def symmetric() -> dict[str, str]:
    return {
        f"{FOLDER}/keccak_m4.S": keccak.assembly(),
        f"{FOLDER}/sha256_m4.S": sha2_blocks.assembly(32),
        f"{FOLDER}/sha256_avr.S": sha256_avr.assembly(),
        f"{FOLDER}/sha512_m4.S": sha2_blocks.assembly(64),
        f"{FOLDER}/aes_m4.S": aes_rounds.assembly(),
        f"{FOLDER}/sha256_constants.h": sha2.header(32),
        f"{FOLDER}/sha512_constants.h": sha2.header(64),
        f"{FOLDER}/aes_constants.h": aes.table_header(),
        f"{FOLDER}/aes_sbox.h": aes.circuit_header(),
    }


JOBS: dict[str, Job] = {"symmetric": symmetric}
