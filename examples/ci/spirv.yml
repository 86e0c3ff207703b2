# Copy this to .github/workflows/, and set the repository variable
# SPVFLOW_TARBALL to the address of a tarball that `cpack` made.
name: SPIR-V round trip
on: [push, pull_request]
jobs:
  roundtrip:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Install spvflow
        env:
          TARBALL: ${{ vars.SPVFLOW_TARBALL }}
        run: |
          mkdir "$RUNNER_TEMP/spvflow"
          curl -fsSL "$TARBALL" | tar xz --strip-components=1 -C "$RUNNER_TEMP/spvflow"
          echo "$RUNNER_TEMP/spvflow/bin" >> "$GITHUB_PATH"
      - name: Check the kernels
        run: spv-roundtrip kernels --html spirv-report.html
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: spirv-report
          path: spirv-report.html
