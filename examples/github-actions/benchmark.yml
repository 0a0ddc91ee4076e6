# Fails a pull request that makes the program more than 2% slower.
#
# Both sides are built in work trees of their own and run in turn on one runner, so a slow or
# noisy machine affects them alike. Copy this to .github/workflows/, and set the three variables.
name: Benchmark

on: pull_request

permissions:
  contents: read

concurrency:
  group: benchmark-${{ github.ref }}
  cancel-in-progress: true

env:
  WALLTALLY_SOURCE: third_party/walltally # a copy or a submodule in your repository
  BUILD: make -j4 # run in each work tree
  BENCHMARK: build/program --input tests/large.txt # the program's path is within each work tree

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      # This is the pull request merged into its base, which is therefore its first parent.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          submodules: recursive
          persist-credentials: false

      - name: Install walltally
        run: |
          sudo apt-get update
          sudo apt-get install --yes cmake pkg-config libjansson-dev zlib1g-dev
          cmake -S "$WALLTALLY_SOURCE" -B "$RUNNER_TEMP/walltally" -DCMAKE_BUILD_TYPE=Release
          cmake --build "$RUNNER_TEMP/walltally" --parallel 4
          echo "$RUNNER_TEMP/walltally" >> "$GITHUB_PATH"

      # The two folders have names of one length, since a path's length can shift a program's stack.
      - name: Build both sides
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" HEAD^1
          git worktree add --detach "$RUNNER_TEMP/head" HEAD
          for side in base head; do
            git -C "$RUNNER_TEMP/$side" submodule update --init --recursive
            (cd "$RUNNER_TEMP/$side" && sh -c "$BUILD")
          done

      # The status is 3 for a regression, and 4 if two minutes were not enough to tell.
      - name: Compare them
        run: |
          walltally bench --gate 2% --budget 120 --warmup 3 --shell none \
            --json "$RUNNER_TEMP/benchmark.json" --export-summary "$GITHUB_STEP_SUMMARY" \
            --command-name base "$RUNNER_TEMP/base/$BENCHMARK" \
            --command-name head "$RUNNER_TEMP/head/$BENCHMARK"

      - name: Keep the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: benchmark
          path: ${{ runner.temp }}/benchmark.json
