// The assertion whose going emptied this path, if it was ever filled.
UNWIND $paths AS uid
MATCH (place:Path {uid: uid})<-[at:AT]-(i) USING INDEX SEEK place:Path(uid)
WITH i ORDER BY at.until DESC LIMIT 1
// @include write/_held
