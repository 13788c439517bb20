# Only a URL will do: a bare name would fetch someone else's package.
from=${COPYDESK_SOURCE:-$DEFAULT_SOURCE}
case $from in
  *://*) pip install --quiet -- "$from" ;;
  *) echo "::error::Set the variable COPYDESK_SOURCE to git+https://HOST/PATH@COMMIT or a wheel's URL." && exit 1 ;;
esac
