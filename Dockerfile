FROM node:26-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
# The image holds what the npm package holds, with the locked dependencies.
RUN npm pack && tar -xzf stancevane-*.tgz && cp package-lock.json package/
WORKDIR /source/package
RUN npm ci --omit=dev --ignore-scripts \
 && rm -r node_modules/onnxruntime-node/bin/*/darwin node_modules/onnxruntime-node/bin/*/win32

FROM node:26-slim
COPY --from=build /source/package /app
RUN ln -s /app/bin/stancevane.js /usr/local/bin/stancevane \
 && install -d -o node -g node -m 700 /data
USER node
WORKDIR /home/node
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 STANCEVANE_DATA=/data
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s CMD \
  ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["stancevane"]
CMD ["serve"]
