#!/bin/sh
# tuning.sh apply ROOT HOLDER SECONDS GOVERNOR TURBO PARANOID
# tuning.sh restore ROOT HOLDER
#
# Several names in an inventory may share a machine. Each is a holder, and the last to leave restores.
# The record is under /run, so a reboot forgets it along with the settings.
set -eu

verb=$1 holder=$3
cd "$2"
record=run/widebench-tuning
cpus=sys/devices/system/cpu

# Whoever holds it for ten seconds has died.
lock() {
  tries=0
  until mkdir "$record.lock" 2>/dev/null || [ "$tries" -ge 10 ]; do
    tries=$((tries + 1))
    sleep 1
  done
}

unlock() {
  rmdir "$record.lock" 2>/dev/null || :
}

put() {
  printf '%s\n' "$2" 2>/dev/null >"$1" || {
    printf 'cannot set /%s to %s\n' "$1" "$2" >&2
    return 1
  }
}

# change FILE VALUE. A machine without the file has no such setting, and an offline CPU's cannot be read.
change() {
  if [ -z "$2" ] || ! old=$(cat "$1" 2>/dev/null) || [ "$old" = "$2" ]; then return 0; fi
  grep -q "^$1 " "$record/old" || printf '%s %s\n' "$1" "$old" >>"$record/old"
  put "$1" "$2"
}

# A value that cannot be put back stays on record, for another try.
release() {
  [ -d "$record" ] || return 0
  rm -f "$record/holder-$holder"
  for other in "$record"/holder-*; do
    if [ -e "$other" ]; then return 0; fi
  done
  status=0
  while read -r file value; do
    [ "$(cat "$file")" = "$value" ] || put "$file" "$value" || status=1
  done <"$record/old"
  [ "$status" = 0 ] && rm -r "$record"
}

# Outlives the connection. Applying again moves the time, and restoring ends the watch.
release_when_due() {
  while due=$(cat "$record/holder-$holder"); do
    if [ "$(date +%s)" -ge "$due" ]; then
      lock
      release || :
      unlock
    else
      sleep 5
    fi
  done
}

apply() {
  seconds=$1 governor=$2 turbo=$3 paranoid=$4
  mkdir -p "$record"
  : >>"$record/old"
  echo $(($(date +%s) + seconds)) >"$record/due"
  mv "$record/due" "$record/holder-$holder"
  trap '' HUP
  (release_when_due) </dev/null >/dev/null 2>&1 &

  trap 'release || :; unlock' EXIT
  for file in "$cpus"/cpufreq/policy*/scaling_governor; do
    change "$file" "$governor"
  done
  change "$cpus/intel_pstate/no_turbo" "${turbo:+$((1 - ${turbo:-0}))}"
  change "$cpus/cpufreq/boost" "$turbo"
  change proc/sys/kernel/perf_event_paranoid "$(at_most_current "$paranoid")"
  trap unlock EXIT
}

# A machine that already allows more is left as it is.
at_most_current() {
  current=$(cat proc/sys/kernel/perf_event_paranoid 2>/dev/null) || return 0
  if [ -n "$1" ] && [ "$current" -gt "$1" ]; then echo "$1"; fi
}

[ -w run ] || {
  echo "tuning needs root" >&2
  exit 1
}
lock
trap unlock EXIT
shift 3
case $verb in
  apply) apply "$@" ;;
  restore) release ;;
  *) exit 2 ;;
esac
