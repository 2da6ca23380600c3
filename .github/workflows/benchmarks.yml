name: Before and after

on:
  workflow_call:
    inputs:
      pkm4: { type: string, required: true, description: The repository to take pkm4 from }
      pkm4-ref: { type: string, default: main, description: Its branch or commit }
      shards: { type: number, default: 2, description: Parallel jobs }
      platform: { type: string, default: virtual, description: A virtual board }
      name: { type: string, default: results, description: Tells calls for one board apart }
      options: { type: string, default: --tuned, description: More options of benchmarks.py }
      max-regression: { type: string, default: "", description: Fail past this many per cent }

permissions:
  contents: read

env:
  SHARDS: ${{ inputs.shards }}

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      shards: ${{ steps.count.outputs.shards }}
    steps:
      - id: count
        run: echo "shards=[$(seq -s , "$SHARDS")]" >> "$GITHUB_OUTPUT"

  measure:
    needs: plan
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        side: [before, after]
        shard: ${{ fromJSON(needs.plan.outputs.shards) }}
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          path: code
          submodules: recursive
          ref: ${{ matrix.side == 'before' && (github.event.pull_request.base.sha || github.event.before) || github.sha }}
      - uses: actions/checkout@v4
        with: { repository: "${{ inputs.pkm4 }}", ref: "${{ inputs.pkm4-ref }}", path: pkm4 }
      - run: sh pkm4/.ci/setup.sh
      - name: Measure
        shell: bash
        continue-on-error: ${{ matrix.side == 'before' }} # a change may mend a folder
        env:
          SIDE: ${{ matrix.side }}
          SHARD: ${{ matrix.shard }}
          BOARD: ${{ inputs.platform }}
          OPTIONS: ${{ inputs.options }}
        run: |
          shopt -s nullglob
          read -ra options <<< "$OPTIONS"
          schemes=(code/crypto_{kem,dh,sign}/*/)
          if [ ${#schemes[@]} = 0 ]; then echo "There is no scheme to measure." >&2; exit 1; fi
          pkm4/.venv/bin/python pkm4/benchmarks.py -p "$BOARD" --shard "$SHARD/$SHARDS" \
              --results "results/$SIDE" "${options[@]}" "${schemes[@]}"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with: # one run cannot upload a name twice
          name: pkm4.${{ inputs.platform }}.${{ inputs.name }}.${{ matrix.side }}-${{ matrix.shard }}
          path: results

  compare:
    needs: measure
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: { repository: "${{ inputs.pkm4 }}", ref: "${{ inputs.pkm4-ref }}", path: pkm4 }
      - run: python3 -m venv pkm4/.venv && pkm4/.venv/bin/pip install --quiet ./pkm4
      - uses: actions/download-artifact@v4
        with: { pattern: "pkm4.${{ inputs.platform }}.${{ inputs.name }}.*", path: results, merge-multiple: true }
      - name: Compare
        shell: bash
        env:
          LIMIT: ${{ inputs.max-regression }}
        run: |
          mkdir -p results/before results/after
          pkm4/.venv/bin/python pkm4/convert_benchmarks.py md --results results/after \
              --baseline results/before ${LIMIT:+--max-regression "$LIMIT"} >> "$GITHUB_STEP_SUMMARY"
