#!/bin/sh
# Puts back the databases that backup.sh copied. Stop the bot first.
set -eu
usage="Usage: $0 BACKUP_FOLDER DATA_FOLDER"
backup=${1:?$usage} data=${2:?$usage}
if [ ! -f "$backup/conversations.db" ] && [ ! -f "$backup/imported.db" ]; then
  echo "$backup holds no backup." >&2
  exit 1
fi

umask 077
mkdir -p "$data"
for name in jobs.db conversations.db imported.db; do
  if [ -f "$backup/$name" ]; then
    cp "$backup/$name" "$data/$name.restored"
    # SQLite would apply the old file's log to the new one.
    rm -f "$data/$name-wal" "$data/$name-shm"
    mv "$data/$name.restored" "$data/$name"
  fi
done
