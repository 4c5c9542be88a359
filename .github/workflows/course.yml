name: Course

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:
    inputs:
      publish:
        description: Publish the book to GitHub Pages
        type: boolean

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest # has make and Chrome
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    env:
      # The weekly run takes the newest version of everything, to give warning of what will break.
      PINS: ${{ github.event_name == 'schedule' && '/dev/null' || 'constraints.txt' }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: sudo apt-get update && sudo apt-get install -y libreoffice-calc
      - run: make book
      - run: make test
      - if: inputs.publish && matrix.python == '3.11'
        run: make pdf && cp _build/signal-combination.pdf _build/html
      - if: inputs.publish && matrix.python == '3.11'
        uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - if: inputs.publish && matrix.python == '3.11'
        uses: actions/upload-artifact@v7
        with:
          name: colab
          path: _build/colab

  publish:
    if: inputs.publish
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write # for the branch that Colab reads
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: colab
      - name: Replace the branch "colab" with the notebooks that install the course
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git init --quiet --initial-branch colab
          git add --all
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit --quiet --message "Notebooks for Colab, from $GITHUB_SHA"
          gh auth setup-git
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" colab
      - id: deploy
        uses: actions/deploy-pages@v5
