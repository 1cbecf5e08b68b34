# Keeps space for 200 more rooms, in a fleet of 4 to 280 servers.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: tickbox
spec:
  fleetName: tickbox
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: 200
      minCapacity: 200
      maxCapacity: 14000
