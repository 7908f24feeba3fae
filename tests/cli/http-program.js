/** Python that calls on the server of index-server.js at `index`, which has the wheel `shapes`. */
export const httpProgram = (index) => `
import requests, urllib.error, urllib.request, zipfile
index = "${index}"
page = requests.get(f"{index}/shapes/", timeout=60)
print(page.status_code, page.headers["Content-Type"], page.text[:8])
url = f"{index}/../files/shapes-1.0-py3-none-any.whl"
with requests.get(url, stream=True) as response:
    streamed = b"".join(response.iter_content(100))
path, _ = urllib.request.urlretrieve(url, "shapes.zip")
print(zipfile.ZipFile(path).namelist()[0], open(path, "rb").read() == streamed)
print(requests.post(f"{index}/../echo", data={"张": 1}).text, requests.get(f"{index}/none/").ok)
try:
    urllib.request.urlopen(f"{index}/none/")
except urllib.error.HTTPError as error:
    print(error)
`;

/** What CPython prints for it. */
export const HTTP_OUTPUT = `200 text/html <a href=
shapes.py True
%E5%BC%A0=1 False
HTTP Error 404: Not Found
`;
