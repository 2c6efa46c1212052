#!/bin/sh
# Sites a barn, routes to it, closes a road and replans. Run it from the top of the repository.
set -eu

program=${WAYFIELD:-build/wayfield}
results=build/demo
mkdir -p "$results"

wayfield() {
    printf '$ wayfield'
    for word in "$@"; do
        case $word in
        *' '*) printf " '%s'" "$word" ;;
        *) printf ' %s' "$word" ;;
        esac
    done
    echo
    "$program" "$@"
}

printf '\nWhere should the barn go? Roads cost 1, fields 3 and woods 7.\n\n'
wayfield site examples/farm.txt examples/farms.csv --sites "$results/barn.csv" \
    --picture "$results/site.png"
barn=$(awk -F, 'NR == 2 { print $2 "," $3 }' "$results/barn.csv")

printf '\nThe way there from the orchard:\n\n'
wayfield path examples/farm.txt --from 8,6 --to "$barn" --turns --picture "$results/route.png"

printf '\nThe north bridge closes:\n\n'
cat examples/bridge.script
echo
wayfield replan examples/farm.txt --from 8,6 --to "$barn" --turns examples/bridge.script \
    --show-farms examples/farms.csv --show-barns "$results/barn.csv" \
    --title 'The best place for the barn, and the way there once a bridge closes' \
    --picture "$results/demo.png"

printf '\nThe result is drawn in %s/demo.png, beside the earlier steps.\n' "$results"
