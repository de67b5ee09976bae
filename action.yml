name: spotflood
description: Comments on a pull request with what it changes in the meaning of a game's logic
branding: {icon: git-pull-request, color: blue}

inputs:
  path:
    description: A game, or a folder in which to find the games that changed
    default: .
  options:
    description: Further arguments of `spotflood diff`, quoted as in a shell
    default: ""
  base:
    description: The revision to compare with. In a `pull_request` run it is the base branch by default
    default: ""
  ootr-checkout:
    description: The folder of OoT Randomizer's source, whose tables are then exported. That runs its code
    default: ""
  fail-on-difference:
    description: Whether a difference fails the step. Logic that cannot be read always does
    default: "false"
  id:
    description: Tells this step's comment from those of other uses of the action in the same job
    default: ""
  token:
    description: A token that may write comments
    default: ${{ github.token }}
  author:
    description: The login that `token` comments as. No other's comment is ever edited
    default: github-actions[bot]

outputs:
  status:
    description: The exit status of `spotflood diff`
    value: ${{ steps.compare.outputs.status }}
  report:
    description: The file that holds the diff, in Markdown
    value: ${{ steps.compare.outputs.report }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock src graphs -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/spotflood/bin" >> "$GITHUB_PATH"

    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/spotflood
        key: spotflood-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - id: install
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --path . --root "$RUNNER_TEMP/spotflood"

    - id: compare
      shell: bash
      env:
        GAME: ${{ inputs.path }}
        OPTIONS: ${{ inputs.options }}
        BASE: ${{ inputs.base }}
        OOTR_CHECKOUT: ${{ inputs.ootr-checkout }}
      run: |
        if [ -z "$BASE" ]; then
          # Only the merge that GitHub makes for a pull request has the base branch as its first parent.
          if [ "$GITHUB_EVENT_NAME" != pull_request ] || [ "$(git rev-parse HEAD)" != "$GITHUB_SHA" ]; then
            echo "::error::The checkout is not the merge of a pull request, so the input 'base' must name a revision."
            exit 1
          fi
          git rev-parse --quiet --verify HEAD^1 > /dev/null || git fetch --quiet --no-tags --depth 2 origin "$GITHUB_SHA"
          BASE=HEAD^1
        fi
        if [ -n "$OOTR_CHECKOUT" ]; then
          spotflood tables "$OOTR_CHECKOUT"
        fi
        report=$(mktemp "$RUNNER_TEMP/diff.XXXXXX")
        words=$(printf '%s' "$OPTIONS" | xargs printf '%s\n')
        options=()
        while IFS= read -r word; do
          if [ -n "$word" ]; then options+=("$word"); fi
        done <<< "$words"
        status=0
        spotflood diff --git "$BASE" --format markdown "${options[@]}" -- "$GAME" > "$report" || status=$?
        if [ ! -s "$report" ]; then
          echo "**The logic could not be compared.** The job's log says why." > "$report"
        fi
        cat "$report" >> "$GITHUB_STEP_SUMMARY"
        printf 'status=%s\nreport=%s\n' "$status" "$report" >> "$GITHUB_OUTPUT"

    # A pull request from a fork has a token that cannot write, so its diff is only in the job's summary.
    - id: comment
      if: github.event.pull_request.head.repo.full_name == github.repository
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        AUTHOR: ${{ inputs.author }}
        KEY: ${{ github.workflow }}/${{ github.job }}/${{ inputs.path }}/${{ inputs.options }}/${{ inputs.id }}
        NUMBER: ${{ github.event.pull_request.number }}
        REPORT: ${{ steps.compare.outputs.report }}
        STATUS: ${{ steps.compare.outputs.status }}
      run: |
        MARKER="<!-- spotflood $(printf '%s' "$KEY" | git hash-object --stdin) -->"
        export MARKER
        issues="repos/$GITHUB_REPOSITORY/issues"
        own=$(gh api --paginate "$issues/$NUMBER/comments" \
          --jq '.[] | select(.user.login == env.AUTHOR and (.body | startswith(env.MARKER))) | .id')
        { echo "$MARKER"; cat "$REPORT"; } > "$REPORT.comment"
        if [ -n "$own" ]; then
          gh api --silent --method PATCH "$issues/comments/${own%%$'\n'*}" --field "body=@$REPORT.comment"
        elif [ "$STATUS" != 0 ]; then
          gh api --silent --method POST "$issues/$NUMBER/comments" --field "body=@$REPORT.comment"
        fi

    - id: judge
      shell: bash
      env:
        FAIL_ON_DIFFERENCE: ${{ inputs.fail-on-difference }}
        STATUS: ${{ steps.compare.outputs.status }}
      run: |
        case "$STATUS" in
          1 | 3) [ "$FAIL_ON_DIFFERENCE" != true ] ;;
          *) exit "$STATUS" ;;
        esac
