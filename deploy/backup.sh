#!/bin/sh
# Copies the databases with SQLite's own backup, which is safe while the bot runs.
set -eu
usage="Usage: $0 DATA_FOLDER BACKUP_FOLDER"
data=${1:?$usage} backup=${2:?$usage}
if [ ! -f "$data/conversations.db" ] && [ ! -f "$data/imported.db" ]; then
  echo "$data holds no database to back up." >&2
  exit 1
fi
data=$(cd "$data" && pwd)

# They hold people's questions.
umask 077
mkdir -p "$backup"
cd "$backup"
# The queue first: a job that ends meanwhile is then run again, and finds its stored answer.
for name in jobs.db conversations.db imported.db; do
  if [ -f "$data/$name" ]; then
    sqlite3 -bail "$data/$name" ".timeout 30000" ".backup $name"
  fi
done
